#include "backends/renderer.h"

#include "backends/cpu/cpu_renderer.h"
#include "backends/reference/reference_renderer.h"
#include "core/parallel.h"

namespace tonemill {

void Frame::render_all(int layer, const Image& into) const {
  for_each_band(into.extent.height, band_rows(),
                [&](int y, int count) { render(layer, y, into.rows(y, count)); });
}

std::unique_ptr<Frame> Renderer::start(const Sources& sources) const {
  std::unique_ptr<Frame> frame = new_frame(sources);
  frame->prepare(result_layer(), plan.uniforms);
  return frame;
}

void Renderer::render(const Sources& sources, const Image& into) const {
  start(sources)->render_all(result_layer(), into);
}

Names backend_names() { return {"cpu", "reference"}; }

Backend backend_named(std::string_view name) {
  return static_cast<Backend>(index_of_option("--backend", name, backend_names()));
}

std::unique_ptr<Renderer> make_renderer(Backend backend, Plan plan) {
  return backend == Backend::cpu ? make_cpu_renderer(std::move(plan))
                                 : make_reference_renderer(std::move(plan));
}

}  // namespace tonemill
