#include "engine/scene.h"

#include <algorithm>
#include <regex>

#include "colour/primaries.h"
#include "core/fail.h"
#include "engine/peak.h"
#include "formats/video/reader.h"

namespace tonemill {
namespace {

void move_white(Signal& signal, double white_nits) {
  check_option_range("white_nits", white_nits, 10, 10000);
  if (signal.is_absolute()) signal.stored_gain.fill(white_nits / reference_white_nits);
}

/// As one image, with their rows dealt out in turn.
Scene open_samples(const Names& paths, const InputOptions& options, const InputFiles& files) {
  ImageFile first = open_input(paths[0], options, files);
  Sources samples;
  for (const std::string& path : paths) {
    const ImageFile image = samples.empty() ? first : open_input(path, options, files);
    if (image.display != first.display || image.alpha != first.alpha ||
        image.signal.describe() != first.signal.describe()) {
      fail("{}: its size, alpha or colour space differs from that of the first sample, {}", path, paths[0]);
    }
    samples.push_back(image.picture());
  }
  first.stored = interleave_rows(samples);
  first.display = first.stored->extent;
  first.data_x = first.data_y = 0;
  first.gain_map.reset();
  Scene scene = scene_of(first, options, files);
  scene.sample_images = static_cast<int>(paths.size());
  return scene;
}

}  // namespace

SceneDescription Scene::description() const {
  return {.extent = file.display,
          .signal = file.signal,
          .alpha = file.alpha,
          .sample_images = sample_images,
          .code_bits = file.code_bits(),
          .may_be_hdr10 = file.may_be_hdr10 && !file.is_tagged,
          .wraps = file.wraps,
          .other_layer = other_layer,
          .pixel_aspect = file.pixel_aspect,
          .gain_map = file.gain_map};
}

Scene Scene::cropped(const std::string& typed) const {
  const Option option{"crop", excerpt(typed)};
  static const std::regex form(R"((\d{1,6})[xX](\d{1,6})(?:\+(\d{1,6})\+(\d{1,6}))?)");
  std::smatch parts;
  if (!std::regex_match(option.value, parts, form))
    wrong_option(
        option,
        "it takes a size and its top left corner, as in 800x600+100+50, or only a size for the middle");
  const Extent whole{file.display.width, file.display.height / sample_images};
  const Extent size{std::stoi(parts[1]), std::stoi(parts[2])};
  const int x = parts[3].matched ? std::stoi(parts[3]) : (whole.width - size.width) / 2;
  const int y = parts[4].matched ? std::stoi(parts[4]) : (whole.height - size.height) / 2;
  if (std::min(size.width, size.height) < 1 || std::min(x, y) < 0 || x + size.width > whole.width ||
      y + size.height > whole.height)
    fail("{}: the crop {} does not lie within its {} x {} pixels", file.path.string(), typed, whole.width,
         whole.height);

  Scene part{file, sample_images};
  part.file.display = {size.width, size.height * sample_images};
  part.file.stored = windowed(file.picture(), -x, -std::int64_t{y} * sample_images, part.file.display);
  part.file.data_x = part.file.data_y = 0;
  part.file.wraps = file.wraps && size.width == whole.width;
  if (file.gain_map) part.file.gain_map->pixels = windowed(file.gain_map->pixels, -x, -y, size);
  part.other_layer = [x, y, size, whole_layer = other_layer](const std::string& name) {
    const SecondPicture layer = whole_layer(name);
    return SecondPicture{windowed(layer.pixels, -x, -y, size), layer.signal};
  };
  return part;
}

Scene Scene::surveyed() const {
  Scene whole = *this;
  whole.file = file.in_memory();
  whole.findings = Survey::of_all(whole.file.stored);
  if (file.alpha != Alpha::none) {
    whole.alpha = AlphaSurvey::of(whole.file);
    whole.alpha->is_opaque = whole.findings->is_opaque;
  }
  if (file.signal.is_absolute()) whole.peak_nits = measure_peak_nits(*whole.file.stored, file.signal);
  return whole;
}

void override_signal(Signal& signal, const std::string& space) {
  const Names primaries = Primaries::names();
  Names known = transfer_names();
  append(known, primaries);
  const std::string typed = lower_case(space);
  std::optional<Primaries> chosen;
  for (const std::string_view word : split(typed, ",")) {
    std::string name(word);
    std::erase(name, '.');
    if (std::ranges::count(known, name) == 0)
      wrong_option({"input_space"}, fmt::format("it cannot be '{}'; {}", word, suggest(name, known)));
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

void take_input_options(ImageFile& image, const InputOptions& options) {
  if (options.input_space) {
    override_signal(image.signal, *options.input_space);
    image.is_tagged = true;
    image.unusable_tag.clear();
  } else if (image.profile) {
    image.packed_code_bits = image.code_bits();
    image.stored = image.profile->decoded(image.stored);
  }
  image.profile.reset();
  if (image.gain_map) image.gain_map->pixels = stretched(image.gain_map->pixels, image.display);
  if (image.signal.transfer == Transfer::pq && image.light.display_peak_nits)
    image.signal.peak_nits = *image.light.display_peak_nits;
  if (options.wrap) image.wraps = true;
  if (options.white_nits) move_white(image.signal, *options.white_nits);
}

ImageFile open_input(const Path& path, const InputOptions& options, const InputFiles& files) {
  const Path place = files.admit(path);
  const Origin origin{path.string()};
  check_option_range("at", options.at, 0, 1e7);
  if (options.at && !is_video_file(place))
    wrong_option({"at"}, fmt::format("it is for a clip, which {} is not", path.string()));
  ImageFile image =
      files.session().kept(options.at ? origin.blame([&] { return frame_of_clip(place, *options.at); })
                                      : open_image(place, options.layer));
  take_input_options(image, options);
  origin.blame([&] { check_colours(image); });
  return image;
}

void check_colours(const ImageFile& image) {
  if (!image.unusable_tag.empty())
    fail({"say what it holds with", {"input_space"}}, "{}", image.unusable_tag);
  xyz_from_rgb(image.signal.primaries);
}

Scene scene_of(const ImageFile& file, const InputOptions& options, const InputFiles& files) {
  const auto other_layer = [path = file.path, space = options.input_space, files](const std::string& name) {
    const ImageFile layer = open_input(path, {name, space}, files);
    return SecondPicture{layer.picture(), layer.signal};
  };
  return {.file = file, .other_layer = other_layer};
}

Scene open_scene(const Names& paths, const InputOptions& options, const InputFiles& files) {
  if (options.samples) return open_samples(paths, options, files);
  return scene_of(open_input(paths.at(0), options, files), options, files);
}

}  // namespace tonemill
