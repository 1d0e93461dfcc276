#pragma once

// A look as a function from a table's input to its output.

#include "colour/lut_spaces.h"
#include "jobs/file_assets.h"
#include "look/planner.h"

namespace tonemill {

/// What to do about the stages that no table or shader can hold.
struct PointwiseOptions {
  bool skip_spatial = false;
  double metered_stops = 0;  ///< How far above its middle grey a meter takes the scene to be.
};

class TableLook {
 public:
  /// With no `output`, the table gives what the look's `[output]` says.
  TableLook(Look look, const PointwiseOptions& options, std::optional<Signal> output = {});

  /// For linear light in `light()`. Results are held within 0 to 1.
  [[nodiscard]] PlannedLook plan(Extent extent) const;
  [[nodiscard]] Image run(const Image& colours) const;

  [[nodiscard]] Signal light() const;
  [[nodiscard]] const PlannedLook& planned() const { return planned_; }

  /// The light at each entry of a cube whose input is in `space`, in rows of one blue each.
  [[nodiscard]] Image lattice(int size, const LutSpace& space) const;
  /// What a table in `space` is fed for some light.
  [[nodiscard]] Value shaped(const Value& c, const LutSpace& space) const;

 private:
  Look look_;
  PointwiseOptions options_;
  std::optional<Signal> output_;
  mutable FileAssets assets_;
  PlannedLook planned_;
};

/// For the Xbox target.
TableLook xbox_table_look(Look look, const PointwiseOptions& options, std::optional<double> paper_white_nits);

}  // namespace tonemill
