#include "backends/renderer.h"

#include "backends/cpu/cpu_renderer.h"
#include "backends/reference/reference_renderer.h"
#include "backends/vulkan/gpu.h"
#include "core/parallel.h"

namespace tonemill {

void Frame::render_all(int layer, const Image& into) const {
  for_each_band(into.extent.height, band_rows(),
                [&](int y, int count) { render(layer, y, into.rows(y, count)); });
}

Image Renderer::meter_cells(Frame& frame, std::size_t index, std::span<const double> uniforms) const {
  const int layer = plan.meters.at(index).layer;
  Image cells = Image::planar(plan.layers[layer].extent, 2, Sample::f64);
  frame.prepare(layer, uniforms);
  frame.render_all(layer, cells);
  return cells;
}

void Renderer::render(const Sources& sources, const Image& into) const {
  const std::unique_ptr<Frame> frame = new_frame(sources);
  std::vector<double> uniforms = plan.uniforms;
  for (std::size_t i = 0; i < plan.meters.size(); ++i)
    uniforms[plan.meters[i].slot] = plan.meters[i].target_stops(meter_cells(*frame, i, uniforms)).value_or(0);
  frame->prepare(result_layer(), uniforms);
  frame->render_all(result_layer(), into);
}

Names backend_names() { return {"cpu", "gpu", "reference"}; }

Backend backend_named(std::string_view name) {
  return static_cast<Backend>(index_of_option("backend", name, backend_names()));
}

std::unique_ptr<Renderer> make_renderer(Backend backend, Plan plan, const std::string& gpu) {
  if (backend == Backend::gpu) return make_gpu_renderer(std::move(plan), gpu);
  return backend == Backend::cpu ? make_cpu_renderer(std::move(plan))
                                 : make_reference_renderer(std::move(plan));
}

}  // namespace tonemill
