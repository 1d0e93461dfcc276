#pragma once

#include <memory>
#include <span>
#include <string_view>
#include <utility>

#include "backends/layer_cache.h"
#include "core/row_source.h"
#include "core/text.h"
#include "graph/plan.h"

namespace tonemill {

/// One picture being made from a plan.
class Frame {
 public:
  virtual ~Frame() = default;

  /// Computes whatever `layer` needs as a whole. What an earlier call computed is kept.
  virtual void prepare(int layer, std::span<const double> uniforms) = 0;

  /// Fills `into` with the rows of a prepared layer from `y` down. Any number of threads may call it.
  virtual void render(int layer, int y, const Image& into) const = 0;

  /// Rendering is cheapest in bands of this height.
  [[nodiscard]] virtual int band_rows() const { return default_band_rows; }

  /// A back end that can will take whole layers from `cache`, and leave them there.
  virtual void use_cache(LayerCache& /*cache*/) {}

  /// All of a prepared layer, in parallel.
  void render_all(int layer, const Image& into) const;
};

/// All that one frame of a sequence hands to the next.
struct FrameState {
  std::vector<Adaptation> meters = {};
  std::vector<double> uniforms = {};  ///< The plan's, if empty. A frame leaves its meters' readings in them.
  std::vector<double> readings = {};  ///< For the first meters, which then measure nothing.
  LayerCache* layers = nullptr;
};

/// A plan compiled for a back end. It must outlive its frames.
class Renderer {
 public:
  explicit Renderer(Plan plan) : plan(std::move(plan)) {}
  virtual ~Renderer() = default;

  [[nodiscard]] virtual std::unique_ptr<Frame> new_frame(const Sources& sources) const = 0;

  /// A frame whose result is prepared. The meters move on from `state` by `dt_seconds`; from an empty state,
  /// as for a still, they start converged.
  [[nodiscard]] std::unique_ptr<Frame> start(const Sources& sources, FrameState& state,
                                             double dt_seconds = 0) const;
  void render(const Sources& sources, const Image& into) const;

  /// What the first meter that `state` has no reading for would measure.
  [[nodiscard]] Image next_meter_cells(const Sources& sources, FrameState& state) const;

  [[nodiscard]] int result_layer() const { return plan.layer_count() - 1; }

  const Plan plan;
};

enum class Backend { cpu, gpu, reference };

Names backend_names();
Backend backend_named(std::string_view name);

std::unique_ptr<Renderer> make_renderer(Backend backend, Plan plan);

}  // namespace tonemill
