#pragma once

#include <optional>
#include <vector>

#include "graph/plan.h"
#include "look/alpha.h"
#include "look/target.h"

namespace tonemill {

/// One target's way through a plan.
struct Branch {
  Target target;
  AlphaTreatment alpha = AlphaTreatment::flatten;
};

struct PlannedResult {
  int layer;
  Signal signal;
  std::optional<int> depth_bits;  ///< Of codes.
  Extent full_extent;             ///< What it would have if the target asked for no size.
  bool has_spread_light;
};

/// Its steps are those of the first branch.
struct PlannedLook : Draft {
  std::vector<PlannedResult> results;

  /// What the exposure stages multiply the scene by.
  [[nodiscard]] Value gain() const { return steps.empty() ? 1 : steps.back().result.gain; }
};

/// The signal that a look's first stage gets, unless a finished picture keeps its own.
Signal input_signal(const Look& look);

/// One plan, in which the branches share the scene and the stages that they start with alike. Only `Pipeline`
/// calls this.
PlannedLook plan_look(const Look& look, const SceneDescription& scene, const std::vector<Branch>& branches,
                      Assets& assets);

}  // namespace tonemill
