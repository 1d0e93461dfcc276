#include <OpenEXR/ImfStringAttribute.h>

#include "formats/fromsoft/dcx.h"
#include "game_files.h"
#include "sequence_files.h"
#include "support.h"

namespace tonemill::test {
namespace {

/// The indented lines that start with the program's name, but not those that only show its grammar.
Names commands_in(const Path& page) {
  Names commands;
  bool goes_on = false;
  for_each_line(read_file(page, 1), [&](std::string_view line) {
    const bool is_grammar = line.find(" [--") != std::string_view::npos;
    if (goes_on) commands.back().append("\n").append(line);
    if (!goes_on && line.starts_with("    tonemill ") && !is_grammar) commands.emplace_back(trim(line));
    goes_on = (goes_on || line.starts_with("    tonemill ")) && line.ends_with('\\');
  });
  return commands;
}

class Docs : public WithFrames {
 protected:
  static void write_pictures() {
    Imf::Header header(32, 16);
    const auto light = [](int x, int y, int channel) { return 0.02 * (x + y + channel); };
    write_test_exr("shot.exr", header, {"R", "G", "B", "Emit.R", "Emit.G", "Emit.B"}, light);
    Names channels{"R", "G", "B"};
    for (const std::string group : {"sun", "sky", "lamps"})
      append(channels, {group + ".R", group + ".G", group + ".B"});
    write_test_exr("room.exr", header, channels, light);
    header.insert("corona.elements",
                  Imf::StringAttribute(R"("A|A|LightSelect|", "B|B|LightSelect|", "C|C|LightSelect|")"));
    write_test_exr("shot.cxr", header,
                   {"R", "G", "B", "A.R", "A.G", "A.B", "B.R", "B.G", "B.B", "C.R", "C.G", "C.B"}, light);
    run("mkdir renders; for name in scene twice-the-size game-frame s0 s1 s2 s3 shot.0001 shot.0002 "
        "renders/a; do cp shot.exr $name.exr; done;"
        "for name in a b node1 node2; do cp shot.cxr $name.cxr; done; tonemill render shot.exr -o a.png; cp "
        "a.png b.png; cp a.png screenshot.png;"
        "tonemill render shot.exr --peak-nits 1000 -o hdr10.png; mkdir Captures; cp hdr10.png Captures;"
        "tonemill render shot.####.exr --fps 1 --peak-nits 1000 -o clip.mp4; cp clip.mp4 Captures;"
        "tonemill render shot.exr --output-space adobe-rgb -o a.tif; exiftool -b -ICC_Profile a.tif > "
        "lab.icc");
  }

  static void write_settings() {
    write_file("settings.conf", "Float colorMap.simpleExposure = 1\n");
    const Gparam gparam{
        true, 0, 0, {{"ColorGrading[Yebis]", {{"Yebis-LutSourceId", true, {{0, 0, {0}}}}}, {0}, true, true}}};
    for (const char* name : {"default.gparam", "mapbase.gparam", "m11_01_0000.gparam"})
      write_file(name, gparam_bytes(gparam));
    write_file("m11_cgrading.tpf.dcx",
               wrap_dcx(tpf_bytes({{"m11_01_CGrading0000", strip_dds(std::identity())}})));
    run(fmt::format(
        "cp -r '{0}/examples' . && cp examples/warm.cube camera.cube && cp examples/warm.cube . &&"
        "sed 's/name: Log film, colorspace/name: Filmic, colorspace/; s/^search_path.*/search_path: ./' "
        "'{0}/tests/data/config.ocio' > config.ocio &&"
        "tonemill export --look gt7 -o my.toml && tonemill export --stage contrast -o grade.toml &&"
        "tonemill bake --look xbox --target xbox -o tonemapper.dds && cp tonemapper.dds tony_mc_mapface.dds",
        source_path(".").string()));
  }

  static void write_captures() {
    run("tonemill probe -o chart.exr && tonemill render chart.exr --look reinhard -o neutral.png &&"
        "tonemill render chart.exr --look reinhard --exposure -1 -o low.png && tonemill render chart.exr "
        "--look reinhard --exposure 1 -o high.png && cp high.png result.png");
  }
};

TEST_F(Docs, EveryCommandThatTheManualShowsWorks) {
  write_pictures();
  write_settings();
  write_captures();
  std::vector<Path> pages{source_path("README.md")};
  for (const auto& entry : std::filesystem::directory_iterator(source_path("docs"))) {
    if (entry.path().extension() == ".md") pages.push_back(entry.path());
  }
  int count = 0;
  for (const Path& page : pages) {
    for (std::string command : commands_in(page)) {
      if (command.starts_with("tonemill edit")) continue;  // It does not end. apps/editor/tests runs it.
      if (command.find("--watch") != std::string::npos)
        continue;  // Nor does this. delivery_test.cpp runs it.
      if (command.starts_with("tonemill submit")) command += " --dry-run";
      run(command + "\n");  // It may end on a comment.
      ++count;
    }
  }
  EXPECT_GT(count, 40);
}

}  // namespace
}  // namespace tonemill::test
