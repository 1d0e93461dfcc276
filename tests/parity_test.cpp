// Awkward inputs give equal pixels and equal notes through every front end.

#include <OpenEXR/ImfStringAttribute.h>

#include "core/samples.h"
#include "formats/corona/coffi.h"
#include "protocol/editor.h"
#include "sequence_files.h"
#include "tonemill/tonemill.h"

namespace tonemill::test {
namespace {

using nlohmann::json;

class Parity : public WithFrames {
 protected:
  static constexpr Extent extent{48, 40};

  static double ramp(int x, int y, int c) { return std::exp2((x + y * (c + 1)) % 24 / 3.0 - 6); }

  static void write_rgba(const Path& path, const std::function<double(int x)>& alpha,
                         const std::function<double(int x)>& share) {
    write_test_exr(path, {extent.width, extent.height}, {"R", "G", "B", "A"}, [&](int x, int y, int c) {
      return c == alpha_channel ? alpha(x) : share(x) * ramp(x, y, c);
    });
  }

  static void write_input(const std::string& path) {
    const auto edge = [](int x) { return std::clamp((x - 8) / 16.0, 0.0, 1.0); };
    const auto whole = [](int) { return 1.0; };
    const std::string name = Path(path).stem().string();
    if (name == "cut-out") write_rgba(path, edge, edge);
    if (name == "flame") write_rgba(path, edge, whole);
    if (name == "no-alpha")
      write_rgba(
          path, [](int) { return 0.0; }, whole);
    if (name == "spoilt") write_rgba(path, whole, [](int x) { return x == 3 ? NAN : 500.0; });
    if (name == "screenshot")
      write_screenshot(path, extent, [](int x, int y) { return 400 * ramp(x, y, 1); });
    if (name == "photo") write_image(path, random_image(extent, -3, 0), {.transfer = Transfer::srgb}, 8);
    if (name == "gain-map" || name == "wide") {
      write_rgba("light.exr", whole, whole);
      run(fmt::format("tonemill render light.exr {} -o {}",
                      name == "wide" ? "--output-space adobe-rgb" : "--peak-nits 1000", path));
    }
    if (name == "corona") {
      Imf::Header header(extent.width, extent.height);
      const CoronaOperator exposure{
          "SimpleExposure", 1, 7, {{"enabled", "bool", {1}}, {"simpleExposure", "flt32", {-1}}}};
      header.insert("corona.cm.pipeline", Imf::StringAttribute(encode_coffi({exposure})));
      write_test_exr(path, header, {"R", "G", "B"}, ramp);
    }
  }

  static void expect_same_picture(const Image& got, const Path& expected_path) {
    const Image expected = read_image(expected_path);
    EXPECT_GE(got.channel_count, expected.channel_count);
    EXPECT_EQ(largest_difference(got, expected), 0);
    if (got.channel_count > expected.channel_count) {
      EXPECT_EQ(mean_of(got, alpha_channel), 1);
    }
  }

  /// Each front end adds its own words for the remedy.
  static void expect_same_notes(const Names& lines, const Notes& notes) {
    ASSERT_EQ(lines.size(), notes.size()) << join(lines, "\n");
    for (std::size_t i = 0; i < lines.size(); ++i)
      EXPECT_THAT(lines[i], testing::StartsWith(notes[i].message.text));
  }

  static void export_picture(page::Editor& editor, const std::string& name) {
    const page::Work work = editor.document({}).work;
    editor.export_pictures(
        {.work = work, .paths = {work.path}, .folder = work.folder, .deliveries = {{name}}});
    while (editor.pulse({}).progress.is_running) std::this_thread::yield();
  }

  static Names texts_of(const Notes& notes) {
    Names texts;
    for (const Note& note : notes) texts.push_back(note.message.text);
    return texts;
  }

  /// Those that a file has and pixels in memory lack.
  static Notes without_choice(Notes notes) {
    std::erase_if(notes, [](const Note& note) { return note.kind == Note::Kind::choice; });
    return notes;
  }

  /// From the lines of --json, by input.
  static std::map<std::string, Names> rendered_notes(const std::string& lines) {
    std::map<std::string, Names> notes;
    for (const std::string_view line : words(lines, "\n")) {
      if (const json facts = json::parse(line); facts["status"] == "rendered")
        notes[facts["input"]] = facts["notes"];
    }
    return notes;
  }

  static api::Pixels pixels_of(const Image& image) {
    const Channel& red = image.channels[0];
    return {red.data,
            image.extent.width,
            image.extent.height,
            image.channel_count,
            static_cast<api::Sample>(red.sample),
            image.channels[1].data - red.data,
            red.pixel_stride_bytes,
            red.row_stride_bytes};
  }

  static Image interleaved(const Path& path) {
    const Image stored = read_image(path);
    Image image = Image::interleaved(stored.extent, stored.channel_count, stored.channels[0].sample);
    copy_pixels(stored, image);
    return image;
  }

#ifdef TONEMILL_PYTHON
  static Names python(const std::string& script) {
    const Outcome outcome = shell(TONEMILL_PYTHON " -W ignore -", "import numpy as np, tonemill\n" + script);
    EXPECT_EQ(outcome.status, 0) << outcome.err;
    const std::vector<std::string_view> lines = words(outcome.out, "\n");
    return {lines.begin(), lines.end()};
  }
#endif
};

class StillParity : public Parity, public testing::WithParamInterface<std::string> {
 protected:
  StillParity() {
    make_folder("in");
    write_input(input_);
    notes_ = api::render_file(input_, "expected.png").files.at(0).notes;
  }

  void expect_same(const Path& picture, const Names& lines) const {
    EXPECT_TRUE(read_file(picture, 1) == read_file("expected.png", 1));
    expect_same_notes(lines, notes_);
  }

  const std::string input_ = "in/" + GetParam();
  const std::string png_name_ = Path(GetParam()).replace_extension(".png").string();
  Notes notes_;
};

TEST_P(StillParity, OnTheCommandLineAloneInABatchAndOnAFarm) {
  expect_same("alone.png", rendered_notes(run("tonemill render --json -o alone.png " + input_).out)[input_]);
  write_flat_exr("in/other.exr", {90, 90, 90, 0.5});
  expect_same("batch/" + png_name_, rendered_notes(run("tonemill render --json in -o batch").out)[input_]);
  stand_in_for_slurm();
  run("PATH=$PWD/bin:$PATH tonemill submit --json in -o farm --shards 2");
  expect_same("farm/" + png_name_, rendered_notes(read_file("steps.log", 1))[input_]);
}

TEST_P(StillParity, InTheEditorsViewAndExport) {
  page::Editor editor({.image = input_, .own_folder = "state"});
  const page::Start start = editor.start({});
  const page::Work& work = start.document.work;
  const auto [shown, facts] = editor.view({{work.path, {}, work.look}});
  Names lines;
  for (const page::Remarks& remarks : {start.remarks, facts.remarks}) {
    for (const page::Remark& remark : remarks) lines.push_back(remark.text);
  }
  if (open_image("expected.png").signal.primaries.matches(rec709)) {  // The view is sRGB.
    expect_same_picture(shown, "expected.png");
    expect_same_notes(lines, without_choice(notes_));
  }
  export_picture(editor, "exported.png");
  EXPECT_TRUE(read_file("in/exported.png", 1) == read_file("expected.png", 1));
}

/// For files that hold nothing but pixels and a signal.
class MemoryParity : public StillParity {};

TEST_P(MemoryParity, InCpp) {
  const ImageFile file = open_image(input_);
  const api::Options options{.input_space = name_of(file.signal.transfer)};
  const bool is_corona = GetParam().starts_with("corona");
  const api::PreparedLook prepared =
      is_corona ? api::PreparedLook(api::Look::load(input_), options) : api::PreparedLook(options);
  const Image stored = interleaved(input_);
  const Image codes = Image::interleaved(extent, stored.channel_count, Sample::u8);
  Notes notes = prepared.render(pixels_of(stored), pixels_of(codes)).notes;
  expect_same_picture(codes, "expected.png");
  if (!is_corona) {  // Whose look has notes from its import.
    EXPECT_EQ(texts_of(notes), texts_of(without_choice(notes_)));
  }
}

#ifdef TONEMILL_PYTHON
TEST_P(StillParity, InPython) {
  expect_same("file.png",
              python(fmt::format("print(*tonemill.render_file('{}', 'file.png').files[0].notes, sep='\\n')",
                                 input_)));
  if (!input_.ends_with(".exr")) return;
  python(fmt::format("tonemill.write('array.png', tonemill.render(tonemill.read('{}')))", input_));
  expect_same_picture(read_image("array.png"), "expected.png");
}
#endif

const auto awkward_files = testing::Values("cut-out.exr", "flame.exr", "no-alpha.exr", "spoilt.exr",
                                           "screenshot.png", "photo.jpg", "corona.cxr");
INSTANTIATE_TEST_SUITE_P(Awkward, StillParity, awkward_files);
INSTANTIATE_TEST_SUITE_P(Awkward, MemoryParity, awkward_files);
INSTANTIATE_TEST_SUITE_P(Tagged, StillParity,
                         testing::Values("gain-map.jpg", "wide.tif", "wide.jxl", "wide.webp"));

TEST_F(Parity, AMeteredSequenceHoldsItsExposureThroughBlackFramesEverywhere) {
  const std::vector<double> levels{16, 16, 0, 0, 0, 0, 16, 1, 1};
  make_folder("in");
  for (int i = 0; i < std::ssize(levels); ++i)
    write_test_exr(frame_name(i + 1), {extent.width, extent.height}, {"R", "G", "B"},
                   [&](int x, int y, int c) { return levels[i] * ramp(x, y, c); });
  api::Look look = api::Look::load("gt7");
  look.add("auto_exposure");
  look.save("look.toml");
  const Report report = api::render_files({"in"}, "expected", {.look = {.given = look.given()}});
  ASSERT_EQ(report.files.size(), levels.size());
  run("cmp expected/shot.0002.png expected/shot.0007.png && ! cmp expected/shot.0008.png "
      "expected/shot.0009.png");

  stand_in_for_slurm();
  const auto batch_notes = rendered_notes(run("tonemill render in --look look.toml --json -o batch").out);
  run("PATH=$PWD/bin:$PATH tonemill submit in --look look.toml --json -o farm --shards 3");
  EXPECT_EQ(rendered_notes(read_file("steps.log", 1)), batch_notes);
  run("diff -r -x '.*' expected batch && diff -r -x '.*' expected farm");

  const api::PreparedLook prepared(look);
  api::FrameState state;
  const Image codes = Image::interleaved(extent, 3, Sample::u8);
  for (const FileReport& file : report.files) {
    prepared.render(pixels_of(interleaved(file.input)), pixels_of(codes), state, 1.0 / 24);
    expect_same_picture(codes, file.output);
  }
#ifdef TONEMILL_PYTHON
  python(R"(
tonemill.render_file('in', 'files', 'look.toml')
prepared, state = tonemill.PreparedLook('look.toml'), tonemill.FrameState()
for frame in range(1, 10):
    light = tonemill.read(f'in/shot.{frame:04}.exr')
    tonemill.write(f'arrays/shot.{frame:04}.png', prepared.render(light, state=state, dt=1 / 24))
)");
  run("diff -r -x '.*' expected files");
  for (const FileReport& file : report.files)
    expect_same_picture(read_image("arrays" / file.output.filename()), file.output);
#endif
}

TEST_F(Parity, TheEditorFollowsAFileThatItsLookReads) {
  write_flat_exr("a.exr", {0.2, 0.2, 0.2});
  const auto write_table = [](double level) {
    write_file("grey.cube", fmt::format("LUT_1D_SIZE 2\n{0} {0} {0}\n{0} {0} {0}\n", level));
  };
  write_table(0.5);
  page::Editor editor(
      {.image = "a.exr", .look = {.stage = {"lut file=grey.cube space=srgb"}}, .own_folder = "state"});
  const page::Work work = editor.document({}).work;
  const page::ViewRequest whole{{work.path, {}, work.look}};
  editor.view(whole);
  const int revision = editor.pulse({}).look_revision;
  write_table(0.25);
  EXPECT_GT(editor.pulse({}).look_revision, revision);
  export_picture(editor, "a.png");
  EXPECT_NEAR(read_image("a.png").get(1, 1, 1), 0.25, 0.01);
  expect_same_picture(editor.view(whole).rgba, "a.png");
}

TEST(EditorsPage, HasTheProgramsOwnTypes) {
  EXPECT_EQ(read_file(source_path("apps/editor/page/protocol.ts"), 1), page::Editor::typescript())
      << "run ./dev docs";
}

TEST_F(Parity, ALooksNameChangesNothing) {
  write_image("frame.dds", flat_image({8, 8}, {0.5, 0.5, 0.5}), {.transfer = Transfer::srgb}, 10);
  write_screenshot("shot.png", extent, [](int x, int) { return 20.0 * x; });
  run("tonemill export --look xbox -o saved.toml && tonemill render frame.dds --look xbox -o a.png && "
      "tonemill render frame.dds --look saved.toml -o b.png && cmp a.png b.png");
  run("tonemill export --look bt2390 -o saved.toml && tonemill render shot.png -o a.png && "
      "for look in default bt2390 saved.toml; do tonemill render shot.png --look $look -o b.png && cmp a.png "
      "b.png || exit; done");
}

}  // namespace
}  // namespace tonemill::test
