#pragma once

#include "engine/timeline.h"

namespace tonemill {

/// What a quick look at one of a clip's frames finds.
struct Glance {
  double peak_nits = 0;
  Measurement regions;

  static Glance at(const RowSource& frame, const Signal& signal);
  [[nodiscard]] bool is_cut_from(const Glance& before) const;
};

/// The peak that a clip is mapped from. It moves too slowly to be seen within a shot, and jumps at a cut.
class ScenePeak {
 public:
  void cut() { stops_.reset(); }
  double follow(double frame_peak_nits, double dt_seconds);

 private:
  std::optional<double> stops_;
  double seconds_since_reached_ = 0;
};

}  // namespace tonemill
