#include "backends/vulkan/kernels.h"

#include "backends/vulkan/kernel_writer.h"

namespace tonemill::vulkan {

Kernels make_kernels(const Plan& plan, const std::vector<Sample>& source_samples) {
  SharedByKernels shared{plan, shader::split_into_passes(plan)};
  std::vector<Surface>& surfaces = shared.passes.surfaces;
  for (int index = 0; index < plan.layer_count(); ++index) {
    if (const FromSource* source = plan.layers[index].source())
      surfaces[index].sample = source_samples[source->index];
  }
  if (plan.precision == Precision::eight_bits) surfaces[plan.layer_count() - 1].sample = Sample::u8;

  std::vector<Kernel> kernels;
  kernels.reserve(shared.passes.list.size());
  for (const shader::Pass& pass : shared.passes.list) {
    shader::Functions functions(shader::glsl);
    kernels.push_back(KernelWriter(shared, functions).write(pass));
  }
  return {surfaces, kernels, shared.constants.values, shared.uniforms};
}

}  // namespace tonemill::vulkan
