#include "engine/peak.h"

#include <algorithm>
#include <atomic>
#include <cmath>
#include <mutex>

#include "colour/encoding.h"
#include "core/notes.h"
#include "core/parallel.h"
#include "core/samples.h"
#include "graph/evaluate.h"

namespace tonemill {
namespace {

std::size_t pixels_left_out(Extent extent) {
  constexpr std::size_t few = 16;
  const std::size_t pixels = std::size_t{1} * extent.width * extent.height;
  return std::max(pixels / 10000, std::min(pixels / 100, few));
}

/// The `count` largest of the numbers that it is given, in any order and from any threads.
class Largest {
 public:
  explicit Largest(std::size_t count) : count_(count) {}

  /// Nothing at or below this can change the result.
  [[nodiscard]] float least() const { return least_; }

  void add(const std::vector<float>& numbers) {
    if (numbers.empty()) return;
    const std::scoped_lock lock(mutex_);
    append(kept_, numbers);
    if (kept_.size() < count_) return;
    const auto last = kept_.begin() + static_cast<std::ptrdiff_t>(count_) - 1;
    std::ranges::nth_element(kept_, last, std::greater());
    least_ = *last;
    kept_.resize(count_);
  }

 private:
  std::size_t count_;
  std::mutex mutex_;
  std::vector<float> kept_;
  std::atomic<float> least_ = 0;
};

std::vector<float> codes_above(const Image& band, float floor) {
  const int width = band.extent.width;
  const Image row = Image::planar({width, 1}, 3);
  const Planes planes{row.channels[0].at<float>(0, 0), row.channels[1].at<float>(0, 0),
                      row.channels[2].at<float>(0, 0)};
  std::vector<float> codes;
  for (int y = 0; y < band.extent.height; ++y) {
    load_pixels(band, 0, y, width, planes);
    for (int x = 0; x < width; ++x) {
      const float code = std::max(std::max(planes[0][x], planes[1][x]), planes[2][x]);
      if (code > floor && std::isfinite(code)) codes.push_back(code);
    }
  }
  return codes;
}

}  // namespace

double measure_peak_nits(const RowSource& picture, const Signal& signal) {
  Largest brightest(pixels_left_out(picture.extent) + 1);
  for_each_band(picture.extent.height, picture.band_rows, [&](int y, int count) {
    brightest.add(codes_above(picture.read(y, count), brightest.least()));
  });
  const double code = brightest.least();
  const double nits = evaluate(decode(rgb(code, code, code), signal))[1] * signal.nits_per_unit;
  constexpr double highest_nits = 10000;
  // Whole, so that a code's rounding does not put white a hair over the display's.
  return std::round(std::min(nits / signal.stored_gain[1], highest_nits));
}

}  // namespace tonemill
