#include "formats/metadata/light_levels.h"

#include <cmath>
#include <vector>

#include "core/samples.h"
#include "formats/byte_reader.h"
#include "formats/cicp.h"

namespace tonemill {
namespace {

constexpr double steps_per_nit = 10000;
constexpr int meter_codes = 4096;

const std::vector<std::uint32_t>& steps_by_code() {
  static const std::vector<std::uint32_t> table = [] {
    std::vector<std::uint32_t> steps(meter_codes);
    for (int code = 0; code < meter_codes; ++code)
      steps[code] = std::lround(steps_per_nit * nits_of_pq_code(code / (meter_codes - 1.0)));
    return steps;
  }();
  return table;
}

template <class Whole>
void append_rounded(std::string& bytes, std::initializer_list<double> numbers) {
  for (const double number : numbers)
    append_bytes(bytes, {static_cast<Whole>(std::llround(number))}, std::endian::big);
}

}  // namespace

void LightLevelMeter::add(const Image& codes) {
  const int width = codes.extent.width;
  const Image row = Image::planar({width, 1}, max_channels);
  Planes planes{};
  for (int c = 0; c < codes.channel_count; ++c) planes[c] = row.channels[c].at<float>(0, 0);
  const std::uint32_t* steps = steps_by_code().data();
  std::vector<int> largest(width);
  int highest = 0;
  std::uint64_t total = 0;
  for (int y = 0; y < codes.extent.height; ++y) {
    load_pixels(codes, 0, y, width, planes);
    for (int x = 0; x < width; ++x)
      largest[x] = static_cast<int>(std::max(std::max(planes[0][x], planes[1][x]), planes[2][x]) *
                                    (meter_codes - 0.5F));
    for (const int code : largest) {
      total += steps[code];
      highest = std::max(highest, code);
    }
  }
  const std::scoped_lock lock(mutex_);
  highest_code_ = std::max(highest_code_, highest);
  pixels_ += std::uint64_t{1} * width * codes.extent.height;
  total_ += total;
}

LightLevels LightLevelMeter::levels() const {
  return {steps_by_code()[highest_code_] / steps_per_nit,
          static_cast<double>(total_) / static_cast<double>(pixels_) / steps_per_nit};
}

std::string content_light_bytes(const LightLevels& levels, LightLayout layout) {
  std::string bytes;
  if (layout == LightLayout::png) {
    append_rounded<std::uint32_t>(
        bytes, {steps_per_nit * levels.brightest_pixel, steps_per_nit * levels.brightest_frame});
  } else {  // Zero would mean that they are not known.
    append_rounded<std::uint16_t>(
        bytes, {std::max(levels.brightest_pixel, 1.0), std::max(levels.brightest_frame, 1.0)});
  }
  return bytes;
}

std::string mastering_display_bytes(const Signal& signal, LightLayout layout) {
  const auto& [r, g, b, white] = signal.primaries;
  std::string bytes;
  for (const Chromaticity& point :
       layout == LightLayout::png ? std::array{r, g, b, white} : std::array{g, b, r, white})
    append_rounded<std::uint16_t>(bytes, {50000 * point.x, 50000 * point.y});
  append_rounded<std::uint32_t>(bytes, {steps_per_nit * signal.peak_nits, 1});
  return bytes;
}

StatedLight stated_light(std::string_view content, std::string_view display, LightLayout layout) {
  StatedLight stated;
  ByteReader levels(content, "", std::endian::big);
  const auto nits = [&] {
    return layout == LightLayout::png ? levels.read<std::uint32_t>() / steps_per_nit
                                      : levels.read<std::uint16_t>();
  };
  if (content.size() == (layout == LightLayout::png ? 8 : 4)) stated.levels = LightLevels{nits(), nits()};
  if (display.size() == 24)
    stated.display_peak_nits =
        ByteReader(display.substr(16), "", std::endian::big).read<std::uint32_t>() / steps_per_nit;
  return stated;
}

}  // namespace tonemill
