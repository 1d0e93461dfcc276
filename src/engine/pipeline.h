#pragma once

#include <functional>
#include <map>
#include <memory>
#include <mutex>
#include <optional>
#include <vector>

#include "engine/file_assets.h"
#include "engine/scene.h"
#include "engine/timeline.h"
#include "look/planner.h"

namespace tonemill {

/// Takes a target's picture, by asking it for rows. If a guess about alpha proves wrong, it is left by an
/// exception and called again, so it must start afresh each time.
using Sink = std::function<void(const OutputImage&)>;

/// Fills pixels of the target's size.
Sink sink_into(const Image& pixels);

struct Rendered {
  std::vector<PlannedResult> results;  ///< One for each target.
  Notes notes;
};

/// A look, made ready for one kind of scene and any number of targets, which share the reading and the stages
/// that they start with alike. Any number of threads may render with it at once.
class Pipeline {
 public:
  /// This checks the look, and reads the files that it names.
  Pipeline(Look look, SceneDescription scene, std::vector<Target> targets, const InputFiles& files = {});

  /// As the look takes it.
  [[nodiscard]] const SceneDescription& scene() const { return scene_; }
  /// For a picture with no alpha.
  [[nodiscard]] const PlannedLook& planned() const { return without_alpha_->planned; }
  [[nodiscard]] const PlannedResult& result() const { return planned().results.at(0); }

  /// With a sink for each target.
  Rendered render(const Scene& scene, const std::vector<Sink>& sinks, Timeline& timeline) const;
  /// A still, for one target.
  Rendered render(const Scene& scene, const Sink& sink) const;  // NOLINT(modernize-use-nodiscard)

  /// With the first meter that the timeline has no reading for, if there is one.
  [[nodiscard]] std::optional<Measurement> measure(const Scene& scene, Timeline timeline) const;
  [[nodiscard]] bool measures_peak() const { return planned().peak_slot.has_value(); }
  [[nodiscard]] double peak_nits_of(const Scene& scene) const;
  [[nodiscard]] bool depends_on_alpha() const;
  /// What each target would get.
  [[nodiscard]] std::vector<AlphaChoice> alpha_choices(const AlphaSurvey& survey) const;

 private:
  /// The plan for one treatment of alpha.
  struct Variant {
    PlannedLook planned;
    std::shared_ptr<const Renderer> renderer = {};  ///< Once it has rendered.
  };

  struct StartedFrame {
    const PlannedLook& planned;
    const Renderer& renderer;
    std::unique_ptr<Frame> frame;
    std::vector<double> uniforms;
  };

  Variant& variant_for(const std::vector<AlphaTreatment>& treatments) const;
  StartedFrame start(const Scene& scene, const Source& picture, const std::vector<AlphaChoice>& choices,
                     Timeline& timeline) const;
  Rendered render_with(const Scene& scene, const AlphaSurvey& alpha, const std::vector<Sink>& sinks,
                       Timeline& timeline) const;
  std::optional<Rendered> render_if_opaque(const Scene& scene, const std::vector<Sink>& sinks,
                                           Timeline& timeline) const;
  Rendered render_deciding_alpha(const Scene& scene, const std::vector<Sink>& sinks,
                                 Timeline& timeline) const;

  Look look_;
  SceneDescription scene_;
  std::vector<Target> targets_;
  Session session_;
  mutable FileAssets assets_;
  mutable std::mutex mutex_;
  mutable std::map<std::vector<AlphaTreatment>, std::unique_ptr<Variant>> variants_;
  const Variant* without_alpha_;
};

}  // namespace tonemill
