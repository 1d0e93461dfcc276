#pragma once

// HDR10's static metadata: CTA-861.3's MaxCLL and MaxFALL, and SMPTE ST 2086's mastering display.

#include <mutex>
#include <optional>
#include <string>

#include "core/image.h"
#include "core/signal.h"

namespace tonemill {

/// In cd/m², of each pixel's largest channel.
struct LightLevels {
  double brightest_pixel = 0;
  double brightest_frame = 0;  ///< Its mean.

  [[nodiscard]] LightLevels joined_with(const LightLevels& other) const {
    return {std::max(brightest_pixel, other.brightest_pixel),
            std::max(brightest_frame, other.brightest_frame)};
  }
};

/// What a file states.
struct StatedLight {
  std::optional<LightLevels> levels = {};
  std::optional<double> display_peak_nits = {};
};

/// Measures one picture's PQ codes, band by band, from any threads.
class LightLevelMeter {
 public:
  /// Of 8 or 16 bits.
  void add(const Image& codes);
  [[nodiscard]] LightLevels levels() const;

 private:
  std::mutex mutex_;
  int highest_code_ = 0;
  std::uint64_t pixels_ = 0;
  std::uint64_t total_ = 0;  ///< A whole number, so that the order of the bands changes nothing.
};

/// PNG's chunks differ from the boxes of MP4 and AVIF in units and order.
enum class LightLayout { png, box };

std::string content_light_bytes(const LightLevels& levels, LightLayout layout);
std::string mastering_display_bytes(const Signal& signal, LightLayout layout);
/// From the contents of those two, either of which may be empty.
StatedLight stated_light(std::string_view content, std::string_view display, LightLayout layout);

}  // namespace tonemill
