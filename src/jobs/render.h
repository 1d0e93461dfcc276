#pragma once

#include <optional>

#include "jobs/input.h"
#include "jobs/look_choice.h"

namespace tonemill {

enum class AlphaPolicy {
  automatic,  ///< Keep it, unless it is opaque or would hide light.
  keep,
  flatten,
};

AlphaPolicy alpha_policy_named(std::string_view name);

struct RenderJob {
  Names inputs = {};  ///< One picture, or its samples.
  bool inputs_are_samples = false;
  Names weights = {};   ///< With one for each input, they are renders to merge. An empty one is the usual.
  Names elements = {};  ///< Corona's, by name or pattern.
  Names other_inputs = {};  ///< Of the batch that this is part of.
  Path output = {};
  InputOptions input = {};
  LookOptions look = {};
  std::optional<int> depth_bits = {};
  bool dither = true;
  AlphaPolicy alpha = AlphaPolicy::automatic;
  /// Beside an HDR10 output, its SDR capture, made through this Xbox table if one is given.
  std::optional<std::string> sdr_output = {};
  std::optional<std::string> sdr_table = {};
};

/// Renders one picture. Returns what the user should know, a line each; the first says what was chosen.
Names render(const RenderJob& job);

}  // namespace tonemill
