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

/// A plan compiled for a back end. It must outlive its frames.
class Renderer {
 public:
  explicit Renderer(Plan plan) : plan(std::move(plan)) {}
  virtual ~Renderer() = default;

  [[nodiscard]] virtual std::unique_ptr<Frame> new_frame(const Sources& sources) const = 0;

  /// The brightnesses and weights of the plan's meter `index`, given the readings of those before it.
  [[nodiscard]] Image meter_cells(Frame& frame, std::size_t index, std::span<const double> uniforms) const;
  /// The last layer of a still, with the plan's own uniforms.
  void render(const Sources& sources, const Image& into) const;

  [[nodiscard]] int result_layer() const { return plan.layer_count() - 1; }

  const Plan plan;
};

enum class Backend { cpu, gpu, reference };

Names backend_names();
Backend backend_named(std::string_view name);

/// `gpu` is as `make_gpu_renderer` takes it.
std::unique_ptr<Renderer> make_renderer(Backend backend, Plan plan, const std::string& gpu = {});

}  // namespace tonemill
