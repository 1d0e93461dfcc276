#include "backends/shader/effect.h"

#include "backends/shader/effect_writer.h"
#include "core/fail.h"

namespace tonemill::shader {

std::size_t Effect::most_inputs() const {
  std::size_t most = 0;
  for (const EffectPass& pass : passes) most = std::max(most, pass.inputs.size());
  return most;
}

Extent EffectSet::constants_extent() const {
  return {constants_width, static_cast<int>(constants.values.size() / constants_width) + 1};
}

std::string EffectSet::constants_bytes() const {
  std::string bytes(reinterpret_cast<const char*>(constants.values.data()),
                    sizeof(float) * constants.values.size());
  bytes.resize(sizeof(float) * constants_width * constants_extent().height);
  return bytes;
}

bool SharedByPasses::follows_screen(int surface) const {
  if (surface >= plan.layer_count()) return false;
  const Layer& layer = plan.layers[surface];
  const bool is_meters = std::ranges::count(plan.meters, surface, &Meter::layer) > 0;
  return layer.extent == effect.size && !is_meters && (layer.source() != nullptr || layer.is_unfiltered());
}

std::string SharedByPasses::name_of(int surface) const {
  if (surface == 0) return effect_source;
  return surface + 1 == plan.layer_count() ? effect_result : fmt::format("image{}", surface);
}

Effect make_effect(const Plan& plan, const LiveSlots& live, EffectSet& set) {
  if (std::ranges::count_if(plan.layers, [](const Layer& layer) { return layer.source() != nullptr; }) > 1)
    wrong_call("the look reads a second picture, which a shader is not given");
  if (plan.result().extent != plan.layers[0].extent)
    wrong_call("the look changes the picture's size, which a shader cannot");

  SharedByPasses shared{
      plan, live, set, split_into_passes(plan), Functions(set.language), {plan.result().extent}};
  std::vector<EffectPass>& passes = shared.effect.passes;
  std::ptrdiff_t first_reader = 0;
  const auto settle_parameters = [&] {
    if (!shared.parameters.outputs.empty())
      passes.insert(passes.begin() + first_reader, EffectWriter(shared).of_parameters());
    shared.parameters = {};
  };
  const auto start_parameters = [&] {
    first_reader = std::ssize(passes);
    shared.parameters_target = fmt::format("parameters{}", first_reader);
  };

  start_parameters();
  for (const Pass& pass : shared.passes.list) {
    passes.push_back(EffectWriter(shared).of_surface(pass));
    const auto meter = std::ranges::find(plan.meters, pass.target, &Meter::layer);
    if (meter == plan.meters.end() || !live.has_meters) continue;
    settle_parameters();
    for (const auto write : {&EffectWriter::of_binned_rows, &EffectWriter::of_bins,
                             &EffectWriter::of_readings, &EffectWriter::of_last_readings})
      passes.push_back((EffectWriter(shared).*write)(*meter));
    start_parameters();
  }
  settle_parameters();
  shared.effect.code = shared.functions.text;
  return shared.effect;
}

}  // namespace tonemill::shader
