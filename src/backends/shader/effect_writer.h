#pragma once

#include "backends/shader/effect.h"

namespace tonemill::shader {

/// What the passes of one effect share.
struct SharedByPasses {
  const Plan& plan;
  const LiveSlots& live;
  EffectSet& set;
  Passes passes;
  Functions functions;
  Effect effect;
  /// Its outputs are what follows from the sliders and the meters so far. One small pass works them out.
  Graph parameters = {};
  std::string parameters_target = {};

  [[nodiscard]] bool follows_screen(int surface) const;
  [[nodiscard]] std::string name_of(int surface) const;
};

/// Writes one pass, whose images and constants are textures.
class EffectWriter : PassWriter {
 public:
  explicit EffectWriter(SharedByPasses& shared)
      : PassWriter(shared.plan, shared.passes, shared.set.constants, shared.functions), shared_(shared) {}

  EffectPass of_surface(const Pass& pass) &&;
  EffectPass of_parameters() &&;

  // A meter's, in this order. A shader cannot sort, so the cells are merged into narrow bins.
  EffectPass of_binned_rows(const Meter& meter) &&;
  EffectPass of_bins(const Meter& meter) &&;
  EffectPass of_readings(const Meter& meter) &&;
  EffectPass of_last_readings(const Meter& meter) &&;

 private:
  std::string stored(int index) override;
  std::string expression(int layer) override;
  std::string sampler(int layer) override;
  std::string constant_at(const std::string& index) override { return "tm_constant(" + index + ")"; }
  std::string triple_at(const std::string& index) override;

  EffectPass finish(const EffectTarget& target, const std::string& body, const std::string& result);
  std::string texel(const std::string& name, const std::string& x, const std::string& y);
  /// The pixels of a surface that follows the screen.
  std::string screen_image(int index);
  std::string screen_size(char axis);
  std::string row_from_top();
  /// A place among the plan's pixels as one among the screen's, or the reverse.
  std::string rescaled(char axis, bool is_to_screen);
  /// `direct` where the screen has the plan's size, and otherwise `sampled` at the same place in the picture.
  std::string fitted(const std::string& direct, const std::string& sampled, bool is_to_screen);
  std::string read_on_screen(int layer);

  static std::string part_of(const Meter& meter, const char* part);
  std::string live_value(int slot);
  /// For what changes, but not from pixel to pixel.
  std::string parameter(const Value& value);
  /// Declares what the graph's outputs need in `body`, and returns them. `leaf` is asked about what is not
  /// constant.
  Names printed(const Graph& graph,
                const std::function<std::optional<std::string>(const Graph::Step&, Printer&)>& leaf,
                std::string& body);
  /// Of three numbers, which the formula's first uniforms stand for.
  std::string function_of(const Value& formula);

  SharedByPasses& shared_;
  Names inputs_;
  bool is_on_screen_ = false;
};

}  // namespace tonemill::shader
