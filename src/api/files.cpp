#include <algorithm>

#include "api/inside.h"
#include "core/simd.h"
#include "engine/file_target.h"
#include "jobs/info.h"
#include "jobs/render.h"
#include "jobs/sequence/frame_numbers.h"
#include "look/look_file.h"

namespace tonemill::api {
namespace {

/// Nothing is changed that the format can hold as it is.
Target target_for_writing(const Pixels& pixels, const Path& path, std::optional<int> depth_bits) {
  Target target = file_target(output_format_of(path), {.depth = depth_bits});
  if (holds_codes(pixels.sample) || !target.holds_codes()) target.alpha = AlphaPolicy::keep;
  if (pixels.channels > alpha_channel && target.alpha_room != AlphaRoom::none)
    target.alpha_room = AlphaRoom::always;
  return target;
}

tonemill::Look look_for_writing(const Pixels& pixels, const Signal& signal) {
  tonemill::Look look = built_in_look("as-is");
  if (pixels.sample == Sample::u16) look.output.set("depth", 16.0);
  if (signal.is_linear() && std::ranges::count(Primaries::names(), signal.primaries.name()) > 0)
    look.input.set("primaries", signal.primaries.name());
  return look;
}

/// Advice is about a look, and reading and writing have none.
Notes without_advice(Notes notes) {
  std::erase_if(notes, [](const Note& note) { return note.kind == Note::Kind::advice; });
  return notes;
}

}  // namespace

void use_simd(const std::string& name) { use_simd_target(name); }

Report render_files(const std::vector<std::string>& sources, const std::filesystem::path& output,
                    const RenderOptions& options, const Listener& listener) {
  return guarded([&] { return render({sources, output, options}, listener); });
}

void require_complete(const Report& report) {
  if (report.is_complete) return;
  for (const FileReport& file : report.files) {
    if (file.failure) throw Error(Error::Kind::failed, *file.failure);
  }
  for (const Note& note : report.notes) {
    if (note.kind == Note::Kind::missing) throw Error(Error::Kind::failed, note.message);
  }
  fail("{}", report.gaps.empty() ? "the job is incomplete" : describe_gap(report.gaps[0]));
}

Report render_file(const std::filesystem::path& source, const std::filesystem::path& output,
                   const RenderOptions& options) {
  Report report = render_files({source.string()}, output, options);
  require_complete(report);
  return report;
}

Picture read_image(const std::filesystem::path& path, const std::optional<std::string>& layer,
                   const std::optional<std::string>& input_space) {
  const OptionNames options{"layer", "input_space"};
  return guarded(options, [&] {
    const Scene scene = open_subjects({path.string()}, {layer, input_space}, {.look = "as-is"}, {})[0].scene;
    const ImageFile& file = scene.file;
    const Pipeline pipeline({}, scene.description(),
                            {{.alpha_room = AlphaRoom::if_needed, .alpha = AlphaPolicy::keep}});
    Picture picture{file.display.width, file.display.height, file.alpha == Alpha::none ? 3 : 4};
    picture.samples.resize(std::size_t{1} * picture.channels * picture.width * picture.height);
    picture.notes =
        fit_for(options, without_advice(pipeline.render(scene, sink_into(image_of(picture.pixels()))).notes));
    const bool is_finished_sdr =
        file.signal.is_linear() ? file.signal.referred == Referred::sdr_display : !file.signal.is_absolute();
    if (is_finished_sdr && !file.gain_map)
      picture.space = space_of({.referred = Referred::sdr_display}, Sample::f32);
    return picture;
  });
}

Notes write_image(const std::filesystem::path& path, const Pixels& pixels,
                  const std::optional<std::string>& space, std::optional<int> depth_bits) {
  const OptionNames options{"depth"};
  return guarded(options, [&] {
    const Scene scene = scene_of(pixels, {.input_space = space});
    const Pipeline pipeline(look_for_writing(pixels, scene.file.signal), scene.description(),
                            {target_for_writing(pixels, path, depth_bits)});
    FileSink file(OutputFiles({}, false), path, Naming::typed_picture, {.depth = depth_bits});
    Notes notes = pipeline.render(scene, file.sink()).notes;
    file.commit();
    return fit_for(options, without_advice(notes));
  });
}

std::string info_json(const std::filesystem::path& path, const std::optional<std::string>& layer) {
  return guarded({"layer"}, [&] { return describe_file(path, {.layer = layer}, true); });
}

}  // namespace tonemill::api
