#include <algorithm>
#include <set>
#include <utility>

#include "backends/vulkan/device.h"
#include "backends/vulkan/kernels.h"
#include "core/parallel.h"
#include "core/samples.h"
#include "graph/evaluate.h"

namespace tonemill {
namespace vulkan {
namespace {

SharedBuffer upload(Device& device, std::size_t size, const std::function<void(std::byte*)>& fill) {
  const SharedBuffer staging = device.buffer(size, Memory::host);
  SharedBuffer buffer = device.buffer(size, Memory::device);
  fill(staging->mapped);
  device.copy(&GpuTimes::upload_ms, *staging, *buffer);
  return buffer;
}

SharedBuffer upload(Device& device, const std::vector<float>& values) {
  return upload(device, sizeof(float) * values.size(),
                [&](std::byte* to) { std::ranges::copy(values, reinterpret_cast<float*>(to)); });
}

Image view_of(const Surface& surface, std::byte* data) {
  return Image::interleaved(surface.extent, surface.channel_count, surface.sample, data);
}

/// Layers that no source reaches, such as a filter's loss at the edges. They last while the uniforms do.
class SteadyLayers {
 public:
  explicit SteadyLayers(const Plan& plan) {
    for (const Layer& layer : plan.layers) {
      is_steady_.push_back(!layer.source() && std::ranges::all_of(layer.inputs(), [&](int input) -> bool {
        return is_steady_[input];
      }));
    }
  }

  void lend(const std::vector<float>& uniforms, std::vector<SharedBuffer>& buffers) const {
    const std::scoped_lock lock(mutex_);
    if (uniforms != uniforms_) return;
    for (const auto& [layer, buffer] : kept_) buffers[layer] = buffer;
  }

  void keep(const std::vector<float>& uniforms, const std::vector<SharedBuffer>& buffers,
            const std::set<int>& computed) {
    const std::scoped_lock lock(mutex_);
    if (std::exchange(uniforms_, uniforms) != uniforms) kept_.clear();
    for (const int layer : computed) {
      if (is_steady_[layer] && buffers[layer]) kept_[layer] = buffers[layer];
    }
  }

 private:
  std::vector<bool> is_steady_;
  mutable std::mutex mutex_;
  std::vector<float> uniforms_;
  std::map<int, SharedBuffer> kept_;
};

struct Compiled {
  Compiled(Device& device, const Plan& plan, const std::vector<Sample>& source_samples)
      : device(device),
        kernels(make_kernels(plan, source_samples)),
        constants(upload(device, kernels.constants)),
        steady(std::make_unique<SteadyLayers>(plan)) {
    for (const Kernel& kernel : kernels.kernels) pipelines.push_back(device.pipeline(kernel.glsl));
  }

  Device& device;
  Kernels kernels;
  SharedBuffer constants;
  std::vector<VkPipeline> pipelines;
  std::unique_ptr<SteadyLayers> steady;
};

class GpuFrame : public Frame {
 public:
  GpuFrame(const Plan& plan, const Compiled& compiled, Sources sources)
      : plan_(plan),
        compiled_(compiled),
        sources_(std::move(sources)),
        buffers_(compiled.kernels.surfaces.size()) {}

  /// Only `layer` comes back to the host.
  void prepare(int layer, std::span<const double> uniforms) override {
    const Kernels& made = compiled_.kernels;
    const Evaluator evaluator(made.uniforms, uniforms);
    std::vector<float> values(made.uniforms.outputs.size());
    for (int i = 0; i < std::ssize(values); ++i) values[i] = static_cast<float>(evaluator.output(i)[0]);
    const SharedBuffer uniform_buffer = upload(compiled_.device, values);
    compiled_.steady->lend(values, buffers_);
    std::set<int> layers;
    collect(layer, layers);

    Device& device = compiled_.device;
    std::vector<std::size_t> to_run;
    for (std::size_t k = 0; k < made.kernels.size(); ++k) {
      if (!layers.contains(made.kernels[k].layer)) continue;
      const int target = made.kernels[k].surfaces[0];
      buffers_[target] = device.buffer(made.surfaces[target].bytes(), Memory::device);
      to_run.push_back(k);
    }
    device.run(&GpuTimes::compute_ms,
               [&](VkCommandBuffer commands) { record(commands, to_run, *uniform_buffer); });
    compiled_.steady->keep(values, buffers_, layers);
    downloads_[layer] = device.buffer(made.surfaces[layer].bytes(), Memory::host);
    device.copy(&GpuTimes::download_ms, *buffers_[layer], *downloads_[layer]);
  }

  void render(int layer, int y, const Image& into) const override {
    copy_pixels(
        view_of(compiled_.kernels.surfaces[layer], downloads_.at(layer)->mapped).rows(y, into.extent.height),
        into);
  }

 private:
  /// Uploads the sources that a layer needs, and notes the layers that are still to be computed.
  void collect(int index, std::set<int>& layers) {
    if (buffers_[index] || !layers.insert(index).second) return;
    const Layer& layer = plan_.layers[index];
    for (const int input : layer.inputs()) collect(input, layers);
    if (!layer.source()) return;
    const RowSource& source = *sources_[layer.source()->index];
    const Surface& surface = compiled_.kernels.surfaces[index];
    buffers_[index] = upload(compiled_.device, surface.bytes(), [&](std::byte* to) {
      Image whole = view_of(surface, to);
      whole.channel_count = layer.channel_count;
      for_each_band(source.extent.height, source.band_rows,
                    [&](int y, int count) { copy_pixels(source.read(y, count), whole.rows(y, count)); });
    });
  }

  /// In waves of kernels that do not wait for each other, since the small ones cannot fill a GPU alone.
  void record(VkCommandBuffer commands, const std::vector<std::size_t>& to_run,
              const DeviceBuffer& uniforms) const {
    std::vector<int> wave_of_surface(buffers_.size());
    std::multimap<int, std::size_t> waves;
    for (const std::size_t k : to_run) {
      const std::vector<int>& surfaces = compiled_.kernels.kernels[k].surfaces;
      int wave = 0;
      for (const int surface : surfaces) wave = std::max(wave, wave_of_surface[surface] + 1);
      waves.emplace(wave_of_surface[surfaces[0]] = wave, k);
    }
    int current = 1;
    for (const auto& [wave, k] : waves) {
      if (std::exchange(current, wave) != wave) Device::barrier(commands);
      const Kernel& kernel = compiled_.kernels.kernels[k];
      std::array<VkDeviceAddress, Device::push_bytes / sizeof(VkDeviceAddress)> addresses{
          compiled_.constants->address, uniforms.address};
      std::ranges::transform(kernel.surfaces, addresses.begin() + 2,
                             [&](int surface) { return buffers_[surface]->address; });
      vkCmdBindPipeline(commands, VK_PIPELINE_BIND_POINT_COMPUTE, compiled_.pipelines[k]);
      vkCmdPushConstants(commands, compiled_.device.layout, VK_SHADER_STAGE_COMPUTE_BIT, 0, sizeof addresses,
                         addresses.data());
      vkCmdDispatch(commands, (kernel.threads.width - 1) / group_width + 1,
                    (kernel.threads.height - 1) / group_height + 1, 1);
    }
  }

  const Plan& plan_;
  const Compiled& compiled_;
  Sources sources_;
  std::vector<SharedBuffer> buffers_;
  std::map<int, SharedBuffer> downloads_;
};

class GpuRenderer : public Renderer {
 public:
  GpuRenderer(Plan to_run, Device& device) : Renderer(std::move(to_run)), device_(device) {}

  [[nodiscard]] std::unique_ptr<Frame> new_frame(const Sources& sources) const override {
    std::vector<Sample> samples;
    for (const Source& source : sources) samples.push_back(source->float_sample());
    std::unique_lock lock(mutex_);
    if (!compiled_.contains(samples)) {
      lock.unlock();  // Fitting curves is parallel work, during which this thread may take up another frame.
      Compiled compiled(device_, plan, samples);
      lock.lock();
      compiled_.try_emplace(samples, std::move(compiled));
    }
    return std::make_unique<GpuFrame>(plan, compiled_.at(samples), sources);
  }

 private:
  Device& device_;
  mutable std::mutex mutex_;
  mutable std::map<std::vector<Sample>, Compiled> compiled_;
};

}  // namespace
}  // namespace vulkan

std::unique_ptr<Renderer> make_gpu_renderer(Plan plan, const std::string& gpu) {
  return std::make_unique<vulkan::GpuRenderer>(std::move(plan), vulkan::Device::get(gpu));
}

}  // namespace tonemill
