#include "backends/vulkan/kernels.h"

#include <algorithm>

#include "backends/vulkan/kernel_writer.h"

namespace tonemill::vulkan {
namespace {

int taps_per_pixel(const Resample& filter) {
  return filter.across.most_weights() * filter.down.most_weights();
}

/// Whether an expression is no more than a read of one layer and a little arithmetic.
bool is_light(const Layer& layer) {
  constexpr int few_steps = 24;
  return layer.inputs().size() <= 1 && Graph(layer.expression).size() <= few_steps;
}

void add_kernels(SharedByKernels& shared, int index) {
  const Layer& layer = shared.plan.layers[index];
  std::vector<Surface>& surfaces = shared.made.surfaces;
  const int channel_count = surfaces[index].channel_count;
  int last = -1;
  const auto kernel = [&](std::optional<Extent> between,
                          const std::function<std::string(KernelWriter&, const std::string&)>& work) {
    if (between) surfaces.push_back({*between, Sample::f32, channel_count});
    const int target = between ? static_cast<int>(surfaces.size()) - 1 : index;
    KernelWriter writer(shared, index, target);
    const std::string result = work(writer, last < 0 ? writer.expression(index) : writer.surface(last));
    std::move(writer).finish(result);
    last = target;
  };
  const auto as_it_is = [](KernelWriter&, const std::string& input) { return input; };
  if (layer.is_unfiltered()) return kernel({}, as_it_is);

  const Extent from = layer.expression_extent();
  const auto& layers = shared.plan.layers;
  const bool reads_inline = std::ranges::any_of(layer.inputs(), [&](int input) {
    return !layers[input].source() && surfaces[input].extent.width == 0;
  });
  const bool repeats_reads =
      layer.stencil() ||
      shared.filters.at(index).down.most_weights() * std::int64_t{layer.extent.height} > from.height;
  if (repeats_reads && (reads_inline || !is_light(layer))) kernel(from, as_it_is);
  if (layer.stencil())
    return kernel({}, [&](KernelWriter& writer, const std::string& input) {
      return writer.convolved(input, *layer.stencil(), from);
    });

  const Resample& filter = shared.filters.at(index);
  // A small image is bound by the time to start a kernel, not by its taps.
  if (taps_per_pixel(filter) <= 16 ||
      taps_per_pixel(filter) * std::int64_t{layer.extent.width} * layer.extent.height < 8'000'000) {
    return kernel(
        {}, [&](KernelWriter& writer, const std::string& input) { return writer.resampled(input, filter); });
  }
  kernel(Extent{from.width, layer.extent.height}, [&](KernelWriter& writer, const std::string& input) {
    return writer.filtered(input, filter.down, 'y');
  });
  kernel({}, [&](KernelWriter& writer, const std::string& input) {
    return writer.filtered_across(input, filter);
  });
}

}  // namespace

Kernels make_kernels(const Plan& plan, const std::vector<Sample>& source_samples) {
  SharedByKernels shared{plan};
  std::vector<Surface>& surfaces = shared.made.surfaces;
  for (const Layer& layer : plan.layers)
    surfaces.push_back({layer.extent, Sample::f32, layer.channel_count == 1 ? 1 : 4});
  if (plan.precision == Precision::eight_bits) surfaces.back().sample = Sample::u8;
  for (int index = 0; index < plan.layer_count(); ++index) {
    const Layer& layer = plan.layers[index];
    const std::vector<int> inputs = layer.inputs();
    if (layer.filter()) shared.filters.emplace(index, Resample::of(*layer.filter()));
    const bool is_bilinear_enlargement = layer.filter() &&
                                         layer.extent.height > layer.expression_extent().height &&
                                         taps_per_pixel(shared.filters.at(index)) <= 4;
    if (layer.source()) {
      surfaces[index].sample = source_samples[layer.source()->index];
    } else if (is_bilinear_enlargement && is_light(layer) &&
               (inputs.empty() || surfaces[inputs[0]].extent.width > 0)) {
      surfaces[index].extent = {};  // Four reads cost less than writing it out.
    } else {
      add_kernels(shared, index);
    }
  }
  return std::move(shared.made);
}

}  // namespace tonemill::vulkan
