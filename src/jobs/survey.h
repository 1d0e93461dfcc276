#pragma once

#include <atomic>
#include <cstdint>
#include <optional>
#include <vector>

#include "core/row_source.h"

namespace tonemill {

/// What a render is assuming about the alpha that it has yet to read.
enum class AlphaGuess { none, opaque, covers_all_light };

/// Thrown by a survey that finds the guess wrong, so that the render can start again without it.
struct WrongAlphaGuess {};

/// Passes rows through and notes what is in them, so that a file is decoded only once.
class Survey : public RowSource {
 public:
  Survey(Source source, AlphaGuess guess);

  [[nodiscard]] Image read(int y, int count) const override;

  [[nodiscard]] std::int64_t non_finite_samples() const;
  /// The base-2 logarithm of the typical value, from a sparse grid, unless all of that is black.
  [[nodiscard]] std::optional<double> typical_stops() const;
  [[nodiscard]] bool saw_coverage() const { return saw_coverage_; }

 private:
  void check_alpha(const Image& row) const;

  Source source_;
  AlphaGuess guess_;
  mutable std::vector<std::atomic<int>> non_finite_in_row_;  ///< By row, since a row can be read twice.
  mutable std::vector<std::atomic<float>> probes_;
  mutable std::atomic<bool> saw_coverage_ = false;
};

}  // namespace tonemill
