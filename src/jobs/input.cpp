#include "jobs/input.h"

#include <algorithm>

#include "colour/primaries.h"
#include "core/fail.h"

namespace tonemill {

void override_signal(Signal& signal, const std::string& space) {
  const Names primaries = Primaries::names();
  Names known = transfer_names();
  known.insert(known.end(), primaries.begin(), primaries.end());
  const std::string typed = lower_case(space);
  std::optional<Primaries> chosen;
  for (const std::string_view word : split(typed, ",")) {
    std::string name(word);
    std::erase(name, '.');
    if (std::ranges::count(known, name) == 0)
      wrong_call("--input-space cannot be '{}'; {}", word, suggest(name, known));
    if (std::ranges::count(primaries, name) > 0) {
      chosen = Primaries::named(name);
    } else {
      signal.transfer = transfer_named(name);
      if (signal.is_absolute() || signal.transfer == Transfer::srgb)
        signal.primaries = signal.usual_primaries();
    }
  }
  signal.primaries = chosen.value_or(signal.primaries);
}

ImageFile KeptPictures::in_memory(ImageFile file) {
  const std::string stamp = file.path.string() + file_stamp(file.path);
  if (std::exchange(stamp_, stamp) != stamp) layers_.clear();
  if (!layers_.contains(file.layer)) layers_.emplace(file.layer, source_of(file.picture()->read_all()));
  file.stored = layers_.at(file.layer);
  file.data_x = file.data_y = 0;
  return file;
}

ImageFile open_input(const Path& path, const InputOptions& options) {
  ImageFile image = open_image(path, options.layer);
  if (options.space) {
    override_signal(image.signal, *options.space);
    image.is_tagged = true;
    image.unusable_tag.clear();
  }
  Origin{path.string()}.blame([&] {
    if (!image.unusable_tag.empty()) fail("{}; say what it holds with --input-space", image.unusable_tag);
    xyz_from_rgb(image.signal.primaries);
  });
  return options.kept != nullptr ? options.kept->in_memory(image) : image;
}

ImageFile open_samples(const Names& paths, const InputOptions& options) {
  ImageFile first = open_input(paths[0], options);
  Sources samples;
  for (const std::string& path : paths) {
    const ImageFile image = samples.empty() ? first : open_input(path, options);
    if (image.display != first.display || image.alpha != first.alpha ||
        image.signal.describe() != first.signal.describe()) {
      fail("{}: its size, alpha or colour space differs from that of the first sample, {}", path, paths[0]);
    }
    samples.push_back(image.picture());
  }
  first.stored = interleave_rows(samples);
  first.display = first.stored->extent;
  first.data_x = first.data_y = 0;
  return first;
}

std::string describe_input(const ImageFile& image) {
  return fmt::format("{}{}{}", image.layer.empty() ? "" : "layer " + image.layer + ", ",
                     image.signal.describe(), image.is_tagged ? "" : " (untagged)");
}

void protect_inputs(const Path& output, const Names& inputs) {
  for (const std::string& input : inputs) {
    std::error_code no_such_file;
    if (equivalent(output, input, no_such_file))
      fail("cannot write {}: it is one of the inputs", output.string());
  }
}

}  // namespace tonemill
