#include <algorithm>

#include "api/inside.h"
#include "jobs/file_render.h"

namespace tonemill::api {
namespace {

tonemill::Sample engine_sample(Sample sample) {
  if (sample > Sample::f64) wrong_call("there is no such kind of sample");
  return static_cast<tonemill::Sample>(sample);
}

}  // namespace

Pixels Pixels::interleaved(const void* data, int width, int height, int channels, Sample sample) {
  const std::ptrdiff_t size = size_of(engine_sample(sample));
  return {data, width, height, channels, sample, size, size * channels, size * channels * width};
}

Pixels Pixels::planar(const void* data, int width, int height, int channels, Sample sample) {
  const std::ptrdiff_t size = size_of(engine_sample(sample));
  return {data, width, height, channels, sample, size * width * height, size, size * width};
}

Image image_of(const Pixels& pixels) {
  if (pixels.data == nullptr) wrong_call("the pixels are null");
  if (pixels.channels != 3 && pixels.channels != 4)
    wrong_call("a pixel has 3 or 4 channels, not {}", pixels.channels);
  const Extent extent = Origin{"the pixels", Error::Kind::wrong_call}.blame(
      [&] { return checked_extent(pixels.width, pixels.height); });
  Image image{extent, pixels.channels, {}, {}};
  for (int c = 0; c < pixels.channels; ++c) {
    image.channels[c] = {
        static_cast<std::byte*>(const_cast<void*>(pixels.data)) + c * pixels.channel_stride_bytes,
        engine_sample(pixels.sample), pixels.pixel_stride_bytes, pixels.row_stride_bytes};
  }
  return image;
}

Signal signal_of(const Pixels& pixels, const std::optional<std::string>& space) {
  Signal signal{.transfer = holds_codes(pixels) ? Transfer::srgb : Transfer::linear};
  if (space) override_signal(signal, *space);
  return signal;
}

Alpha alpha_of(const Pixels& pixels) {
  if (pixels.channels <= alpha_channel) return Alpha::none;
  return holds_codes(pixels) ? Alpha::straight : Alpha::premultiplied;
}

Picture read_image(const std::filesystem::path& path, const std::optional<std::string>& layer,
                   const std::optional<std::string>& input_space) {
  return guarded([&] {
    const ImageFile file =
        subjects_of({.inputs = {path.string()}, .input = {layer, input_space}, .look = {.look = "as-is"}})[0]
            .image;
    FileAssets assets;
    const PlannedLook planned =
        plan_look({}, {file.display, file.signal, file.alpha}, {.keep_alpha = true}, assets);
    Picture picture{file.display.width, file.display.height, planned.plan.result().channel_count};
    picture.samples.resize(std::size_t{1} * picture.channels * picture.width * picture.height);
    make_renderer(Backend::cpu, planned.plan)->render({file.picture()}, image_of(picture.pixels()));
    return picture;
  });
}

void write_image(const std::filesystem::path& path, const Pixels& pixels,
                 const std::optional<std::string>& space, std::optional<int> depth_bits) {
  guarded([&] {
    ImageFile image = image_file_of("memory", image_of(pixels), signal_of(pixels, space));
    image.alpha = alpha_of(pixels);
    tonemill::Look look = choose_look({.look = "as-is"}, &image).look;
    if (pixels.sample == Sample::u16) look.output.set("depth", 16.0);
    if (std::ranges::count(Primaries::names(), image.signal.primaries.name()) > 0)
      look.input.set("primaries", image.signal.primaries.name());
    render_file({.dither = !holds_codes(pixels)}, image, look, path, depth_bits).file->commit();
  });
}

}  // namespace tonemill::api
