#pragma once

#include <atomic>
#include <cstdint>
#include <vector>

#include "core/row_source.h"
#include "graph/meter.h"

namespace tonemill {

/// What a picture was seen to hold.
struct Findings {
  std::int64_t non_finite_samples = 0;
  Brightnesses brightnesses{{}};  ///< Base-2 logarithms, from a sparse grid, without black.
  bool is_opaque = true;
};

/// Alpha from here up counts as 1.
inline constexpr float opaque_alpha = 0.999F;

/// Passes rows through and notes what is in them, so that a file is decoded only once.
class Survey : public RowSource {
 public:
  enum class Expects { any_alpha, opaque };
  /// What `read` throws when that proves wrong, which stops all the threads of a render.
  struct NotOpaque {};

  Survey(Source source, Expects expects);

  static Findings of_all(const Source& source);

  [[nodiscard]] Image read(int y, int count) const override;
  [[nodiscard]] Image read_all() const override;

  /// Of the rows that have been read.
  [[nodiscard]] Findings findings() const;

 private:
  void look_at(const Image& band, int y) const;

  Source source_;
  Expects expects_;
  Extent grid_;
  mutable std::vector<std::atomic<int>> non_finite_in_row_;  ///< By row, since a row can be read twice.
  mutable std::vector<std::atomic<float>> probes_;
  mutable std::atomic<bool> is_opaque_ = true;
};

}  // namespace tonemill
