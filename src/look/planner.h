#pragma once

#include <optional>
#include <string>
#include <vector>

#include "graph/plan.h"
#include "look/look.h"
#include "look/size.h"

namespace tonemill {

/// The picture that a look is planned for.
struct PlanInput {
  Extent extent{1, 1};
  std::optional<Signal> signal = {};  ///< If not set, the numbers are already what the look takes.
  Alpha alpha = Alpha::none;
  int sample_images = 1;
  std::optional<Pointwise> pointwise = {};
  std::optional<SizeRequest> size =
      {};  ///< Applied before the first stage, or after the samples are resolved.
};

/// What is to be made of the last stage's value.
struct PlanOutput {
  enum class Form {
    values,  ///< It, as it stands.
    codes,   ///< Encoded and dithered as `[output]` says, from 0 to 1.
  };

  Form form = Form::values;
  std::optional<int> depth_bits = {};
  /// Keep the input's alpha: premultiplied with values, straight with codes. Otherwise flatten onto black.
  bool keep_alpha = false;
  /// Runs after the last stage.
  std::function<void(Picture&, Plan&)> finish = {};
};

struct PlannedLook : Draft {
  Signal output;
  int depth_bits = 0;  ///< Of codes.

  [[nodiscard]] bool has_spread_light() const {
    return !steps.empty() && steps.back().result.light_has_spread;
  }
  /// All the plan's sources.
  [[nodiscard]] Sources sources_with(const Source& picture) const;
};

/// The signal that a look's first stage gets.
Signal input_signal(const Look& look);

PlannedLook plan_look(const Look& look, const PlanInput& input, const PlanOutput& output, Assets& assets);

}  // namespace tonemill
