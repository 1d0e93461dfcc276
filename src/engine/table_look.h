#pragma once

// A look as a function from a table's input to its output.

#include <optional>
#include <string>

#include "colour/lut_spaces.h"
#include "engine/pipeline.h"

namespace tonemill {

/// What to do about the stages that no table or shader can hold.
struct PointwiseOptions {
  bool skip_spatial = false;
  double metered_stops = 0;              ///< How far above its middle grey a meter takes the scene to be.
  std::optional<double> peak_nits = {};  ///< Of the screenshot that it is for, if any.

  [[nodiscard]] Pointwise for_job(const std::string& job) const {
    return {job, true, skip_spatial, metered_stops, peak_nits};
  }
};

class TableLook {
 public:
  /// Of `target`, this takes the signal that it must get and whether it stays live.
  TableLook(Look look, const PointwiseOptions& options, InputFiles files, Target target = {});

  /// For linear light in `light()`. Results are held within 0 to 1.
  [[nodiscard]] Image run(const Image& colours) const;

  [[nodiscard]] Signal light() const { return input_signal(look_).linear(); }
  [[nodiscard]] const PlannedLook& planned() const { return planned_; }

  /// The light at each entry of a cube whose input is in `space`, in rows of one blue each.
  [[nodiscard]] Image lattice(int size, const LutSpace& space) const;
  /// What a table in `space` is fed for some light.
  [[nodiscard]] Value shaped(const Value& c, const LutSpace& space) const;

 private:
  [[nodiscard]] PlannedLook plan(Extent extent) const;

  Look look_;
  InputFiles files_;
  Target target_;
  PlannedLook planned_;
};

}  // namespace tonemill
