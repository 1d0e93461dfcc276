#include "jobs/sequence/film.h"

#include "analysis/accuracy.h"
#include "colour/encoding.h"
#include "colour/primaries.h"
#include "core/samples.h"
#include "engine/scene.h"

namespace tonemill {
namespace {

/// shot.1001.exr, frame_0001.exr or 0001.exr. Blender calls copies Camera.001, so three digits do not do.
bool is_named_as_frames(const FramePattern& pattern) {
  std::string before = lower_case(pattern.before);
  if (before.ends_with('-') && before.size() > 1) before.pop_back();  // A sign, or a dash.
  if (before.ends_with("frame") || before.ends_with("frame_")) return true;
  return pattern.width >= 4 && (before.empty() || before.ends_with('.'));
}

/// How bright each part of a picture is, from a few of its rows.
Measurement glance_at(const ImageFile& file) {
  constexpr int rows = 2 * Measurement::regions_a_side;
  const Source picture = file.picture();
  const Image some_rows = Image::planar({file.display.width, rows}, 3);
  for (int i = 0; i < rows; ++i)
    copy_pixels(picture->read((2 * i + 1) * file.display.height / (2 * rows), 1), some_rows.rows(i, 1));
  const Image cells = compute(some_rows, [&](const Value& c) {
    const Value light = luminance(decode(c, file.signal), file.signal.primaries);
    return rgb(log2(light), select(light > 0, 1, 0), 0);
  });
  return Measurement::of({}, cells);
}

bool are_of_one_scene(const Path& first, const Path& second, const InputOptions& options,
                      const InputFiles& files) {
  try {
    const ImageFile a = open_input(first, options, files);
    const ImageFile b = open_input(second, options, files);
    return a.display == b.display && !is_another_picture(glance_at(a), glance_at(b));
  } catch (const Error&) {  // Rendering names the file.
    return false;
  }
}

}  // namespace

bool are_frames(const Clip& numbered, const InputOptions& options, const InputFiles& files) {
  constexpr std::size_t long_run = 12;
  constexpr std::size_t pairs = 3;  // One of them may straddle a cut.
  if (is_named_as_frames(*numbered.sequence)) return true;
  const std::vector<Clip::File>& all = numbered.files;
  if (all.size() < long_run) return false;
  std::size_t alike = 0;
  for (std::size_t i = 0; i < pairs && alike < pairs - 1; ++i) {
    const std::size_t at = (2 * i + 1) * (all.size() - 1) / (2 * pairs);
    if (are_of_one_scene(all[at].path, all[at + 1].path, options, files.branch())) ++alike;
  }
  return alike >= pairs - 1;
}

}  // namespace tonemill
