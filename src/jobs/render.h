#pragma once

#include <optional>

#include "backends/renderer_cache.h"
#include "jobs/file_assets.h"
#include "jobs/input.h"
#include "jobs/look_choice.h"
#include "look/planner.h"

namespace tonemill {

enum class AlphaPolicy {
  automatic,  ///< Keep it, unless it is opaque or would hide light.
  keep,
  flatten,
};

AlphaPolicy alpha_policy_named(std::string_view name);

/// What the pictures of a batch share, so that files are read and plans compiled once.
struct SharedWork {
  FileAssets assets;
  RendererCache renderers;
};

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
  std::optional<SizeRequest> size = {};
  bool dither = true;
  AlphaPolicy alpha = AlphaPolicy::automatic;
  /// Beside an HDR10 output, its SDR capture, made through this Xbox table if one is given.
  std::optional<std::string> sdr_output = {};
  std::optional<std::string> sdr_table = {};
  std::vector<double> readings = {};  ///< Of the look's meters, for a frame of a sequence.
  std::shared_ptr<SharedWork> shared = std::make_shared<SharedWork>();
};

/// A picture of a job's input, with its look. A Corona file can have several.
struct Subject {
  ImageFile image;
  ChosenLook chosen;
  Path output;

  /// The first says what was chosen.
  [[nodiscard]] Names notes() const;
};

std::vector<Subject> subjects_of(const RenderJob& job);
Names render_subject(const RenderJob& job, const Subject& subject);

PlanInput plan_input(const RenderJob& job, const ImageFile& image, Alpha alpha);

/// Renders one picture. Returns what the user should know, a line each; the first says what was chosen.
Names render(const RenderJob& job);

}  // namespace tonemill
