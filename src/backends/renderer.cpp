#include "backends/renderer.h"

#include "backends/cpu/cpu_renderer.h"
#include "backends/reference/reference_renderer.h"
#include "backends/vulkan/gpu.h"
#include "core/parallel.h"

namespace tonemill {

namespace {

void take_readings(const Plan& plan, FrameState& state) {
  if (state.uniforms.empty()) state.uniforms = plan.uniforms;
  for (std::size_t i = 0; i < std::min(state.readings.size(), plan.meters.size()); ++i)
    state.uniforms[plan.meters[i].slot] = state.readings[i];
}

Image meter_cells(Frame& frame, const Plan& plan, const Meter& meter, const FrameState& state) {
  Image cells = Image::planar(plan.layers[meter.layer].extent, 2, Sample::f64);
  frame.prepare(meter.layer, state.uniforms);
  frame.render_all(meter.layer, cells);
  return cells;
}

}  // namespace

void Frame::render_all(int layer, const Image& into) const {
  for_each_band(into.extent.height, band_rows(),
                [&](int y, int count) { render(layer, y, into.rows(y, count)); });
}

std::unique_ptr<Frame> Renderer::start(const Sources& sources, FrameState& state, double dt_seconds) const {
  std::unique_ptr<Frame> frame = new_frame(sources);
  if (state.layers != nullptr) frame->use_cache(*state.layers);
  take_readings(plan, state);
  state.meters.resize(plan.meters.size());
  for (std::size_t i = state.readings.size(); i < plan.meters.size(); ++i) {
    const Meter& meter = plan.meters[i];
    const double target = meter.target_stops(meter_cells(*frame, plan, meter, state)).value_or(0);
    state.uniforms[meter.slot] = state.meters[i].step(meter, target, dt_seconds);
  }
  frame->prepare(result_layer(), state.uniforms);
  return frame;
}

Image Renderer::next_meter_cells(const Sources& sources, FrameState& state) const {
  take_readings(plan, state);
  return meter_cells(*new_frame(sources), plan, plan.meters.at(state.readings.size()), state);
}

void Renderer::render(const Sources& sources, const Image& into) const {
  FrameState still;
  start(sources, still)->render_all(result_layer(), into);
}

Names backend_names() { return {"cpu", "gpu", "reference"}; }

Backend backend_named(std::string_view name) {
  return static_cast<Backend>(index_of_option("--backend", name, backend_names()));
}

std::unique_ptr<Renderer> make_renderer(Backend backend, Plan plan) {
  if (backend == Backend::gpu) return make_gpu_renderer(std::move(plan));
  return backend == Backend::cpu ? make_cpu_renderer(std::move(plan))
                                 : make_reference_renderer(std::move(plan));
}

}  // namespace tonemill
