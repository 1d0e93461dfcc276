#include "api/inside.h"

namespace tonemill::api {
namespace {

tonemill::Sample engine_sample(Sample sample) {
  if (sample > Sample::f64) wrong_call("there is no such kind of sample");
  return static_cast<tonemill::Sample>(sample);
}

std::vector<double*> figures_of(Signal& signal) {
  auto& [red, green, blue, white] = signal.primaries;
  return {&red.x,        &red.y,           &green.x,
          &green.y,      &blue.x,          &blue.y,
          &white.x,      &white.y,         &signal.nits_per_unit,
          &signal.gamma, &signal.peak_nits};
}

Signal usual_signal(Sample sample) {
  return {.transfer = holds_codes(sample) ? Transfer::srgb : Transfer::linear};
}

}  // namespace

std::string ColourSpace::describe() const { return data_->signal.describe(); }

std::vector<double> ColourSpace::numbers() const {
  Signal signal = data_->signal;
  std::vector<double> numbers{static_cast<double>(signal.transfer), static_cast<double>(signal.referred)};
  for (const double* figure : figures_of(signal)) numbers.push_back(*figure);
  return numbers;
}

ColourSpace ColourSpace::from_numbers(const std::vector<double>& numbers) {
  Signal signal;
  const std::vector<double*> figures = figures_of(signal);
  const auto is_up_to = [](double number, auto last) {
    return number >= 0 && number <= static_cast<double>(last);
  };
  if (numbers.size() != 2 + figures.size() || !is_up_to(numbers[0], Transfer::ictcp) ||
      !is_up_to(numbers[1], Referred::hdr_display))
    wrong_call("these numbers are not a colour space's");
  signal.transfer = static_cast<Transfer>(numbers[0]);
  signal.referred = static_cast<Referred>(numbers[1]);
  for (std::size_t i = 0; i < figures.size(); ++i) *figures[i] = numbers[2 + i];
  return ColourSpace(std::make_shared<Data>(Data{signal}));
}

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

Scene scene_of(const Pixels& pixels, const InputOptions& options) {
  const bool has_own_space = pixels.space && !options.input_space;
  ImageFile file = image_file_of("memory", image_of(pixels),
                                 has_own_space ? pixels.space->data().signal : usual_signal(pixels.sample));
  if (pixels.channels > alpha_channel)
    file.alpha = holds_codes(pixels.sample) ? Alpha::straight : Alpha::premultiplied;
  take_input_options(file, options);
  return {std::move(file)};
}

std::optional<ColourSpace> space_of(const Signal& signal, Sample sample) {
  const Signal usual = usual_signal(sample);
  const bool is_usual = signal.has_encoding_of(usual) && signal.primaries.matches(usual.primaries) &&
                        (holds_codes(sample) || signal.referred == usual.referred);
  if (is_usual) return std::nullopt;
  return ColourSpace(std::make_shared<ColourSpace::Data>(ColourSpace::Data{signal}));
}

}  // namespace tonemill::api
