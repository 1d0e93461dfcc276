#include "backends/cpu/cpu_renderer.h"

#include <algorithm>
#include <cstdlib>
#include <optional>

#include "backends/cpu/binding.h"
#include "backends/cpu/filters.h"
#include "backends/cpu/stencil.h"
#include "core/digest.h"
#include "core/parallel.h"
#include "core/samples.h"

namespace tonemill {
namespace {

cpu::Optimisations optimisations_for(const Plan& plan) {
  const char* setting = std::getenv("TONEMILL_DISABLE");
  const std::string_view disabled = setting != nullptr ? setting : "";
  const auto enabled = [&](std::string_view name) { return disabled.find(name) == std::string_view::npos; };
  return {.merge_sums = enabled("merge_sums"),
          .fit_curves = enabled("fit_curves") && plan.precision == Precision::eight_bits};
}

bool shares_rows(const Taps& taps) {
  for (int y = 1; y < taps.output_size(); ++y) {
    if (taps.first(y) < taps.first(y - 1) + std::ssize(taps.weights(y - 1))) return true;
  }
  return false;
}

struct Pass {
  cpu::Program program;
  /// Kept whole, rather than made band by band for its one reader.
  bool is_stored = false;
  /// The computed layer that the expression merely reads, so that a filter can take it where it lies.
  std::optional<int> plain_input = {};
  std::optional<Resample> filter = {};
  cpu::Repetition across = {};
  std::vector<int> sampled = {};
};

std::optional<int> plain_input_of(const cpu::Program& program, const Plan& plan) {
  if (!program.instructions.empty() || program.inputs.size() != 1) return std::nullopt;
  const cpu::Program::Input& input = program.inputs[0];
  const bool in_order = std::equal(program.outputs.begin(), program.outputs.end(), input.registers.begin());
  return in_order && !plan.layers[input.layer].source() ? std::optional(input.layer) : std::nullopt;
}

Pass compile_pass(const Layer& layer, const Plan& plan) {
  // A filter's passes come before the curve, and need more than a table's precision.
  cpu::Optimisations optimisations = optimisations_for(plan);
  optimisations.fit_curves = optimisations.fit_curves && layer.is_unfiltered();
  Pass pass{.program = cpu::compile(layer.expression, optimisations), .sampled = layer.inputs(Op::sample)};
  pass.plain_input = plain_input_of(pass.program, plan);
  if (layer.filter()) {
    pass.filter = Resample::of(*layer.filter());
    pass.across = cpu::Repetition::in(pass.filter->across);
  }
  return pass;
}

/// An enlargement or a small blur is cheaper to repeat where bands overlap than to write to memory and read
/// back.
bool is_cheap_to_repeat(const Pass& pass) {
  constexpr std::size_t few_taps = 12;
  if (!pass.filter) return false;
  const Taps& down = pass.filter->down;
  return down.output_size() >= down.input_size() && down.weights(down.output_size() / 2).size() <= few_taps;
}

std::vector<Pass> compile_passes(const Plan& plan) {
  std::vector<Pass> passes;
  std::vector<int> readers(plan.layers.size());
  for (const Layer& layer : plan.layers) {
    const Pass& pass = passes.emplace_back(compile_pass(layer, plan));
    const bool overlaps = pass.filter && shares_rows(pass.filter->down);
    for (const cpu::Program::Input& input : pass.program.inputs) {
      const bool streams =
          plan.layers[input.layer].source() ? !overlaps : is_cheap_to_repeat(passes[input.layer]);
      if (++readers[input.layer] > 1 || !streams) passes[input.layer].is_stored = true;
    }
    for (const int sampled : pass.sampled) passes[sampled].is_stored = true;
  }
  return passes;
}

class CpuFrame : public Frame {
 public:
  CpuFrame(const Plan& plan, const std::vector<Pass>& passes, Sources sources)
      : plan_(plan),
        passes_(passes),
        sources_(std::move(sources)),
        bindings_(passes.size()),
        stored_(passes.size()) {}

  void prepare(int index, std::span<const double> uniforms) override {
    if (bindings_[index] || stored_[index].channel_count > 0) return;
    const Layer& layer = plan_.layers[index];
    const Pass& pass = passes_[index];
    // With a cache, even a layer that is cheap to make band by band is cheaper to keep.
    const bool is_cached = cache_ != nullptr && !layer.source() && (pass.is_stored || pass.filter);
    if (const KeptLayer* kept = is_cached ? cache_->find(content_of(index, uniforms)) : nullptr) {
      stored_[index] = kept->pixels;
      return;
    }
    for (const cpu::Program::Input& input : pass.program.inputs) prepare(input.layer, uniforms);
    for (const int sampled : pass.sampled) prepare(sampled, uniforms);
    bindings_[index].emplace(pass.program, uniforms);
    if (!pass.is_stored && !is_cached) return;
    if (layer.source()) {
      stored_[index] = sources_[layer.source()->index]->read_all();
    } else if (layer.stencil()) {
      stored_[index] = convolved(index);
    } else {
      const Image whole = Image::planar(layer.extent, layer.channel_count);
      for_each_band(layer.extent.height, band_rows(),
                    [&](int y, int count) { compute(index, y, whole.rows(y, count)); });
      stored_[index] = whole;
    }
    if (is_cached)
      cache_->keep(content_of(index, uniforms), {stored_[index], sources_},
                   stored_[index].channels[0].row_stride_bytes * layer.extent.height);
  }

  void use_cache(LayerCache& cache) override { cache_ = &cache; }

  void render(int index, int y, const Image& into) const override {
    const Layer& layer = plan_.layers[index];
    if (!layer.is_unfiltered() || stored_[index].channel_count > 0)
      return copy_pixels(rows(index, y, into.extent.height), into);
    evaluate(index, y, into);
  }

  [[nodiscard]] int band_rows() const override { return std::max(sources_[0]->band_rows, default_band_rows); }

 private:
  /// A digest of everything that a layer's pixels depend on.
  const std::string& content_of(int index, std::span<const double> uniforms) {
    if (contents_.contains(index)) return contents_[index];
    const Layer& layer = plan_.layers[index];
    Digest digest;
    digest.add(layer.structure()).add(plan_.precision);
    if (layer.source()) digest.add(reinterpret_cast<std::uintptr_t>(sources_[layer.source()->index].get()));
    for (const Graph::Step& step : Graph(layer.expression).steps) {
      if (step.value->op == Op::uniform) digest.add(uniforms[step.value->index]);
      if (takes_layer(step.value->op)) digest.add(content_of(step.value->index, uniforms));
    }
    return contents_[index] = digest.text();
  }

  [[nodiscard]] Image rows(int index, int y, int count) const {
    if (stored_[index].channel_count > 0) return stored_[index].rows(y, count);
    const Layer& layer = plan_.layers[index];
    if (layer.source()) return sources_[layer.source()->index]->read(y, count);
    Image band = Image::planar({layer.extent.width, count}, layer.channel_count);
    compute(index, y, band);
    return band;
  }

  [[nodiscard]] Image convolved(int index) const {
    const Layer& layer = plan_.layers[index];
    const int height = layer.extent.height;
    cpu::StencilInput input(layer.extent, layer.channel_count);
    for_each_band(height, band_rows(), [&](int y, int count) {
      input.fill_rows(y, count, [&](const Image& part) { evaluate(index, y, part); });
    });
    Image whole = Image::planar(layer.extent, layer.channel_count);
    for_each_band(height, band_rows(), [&](int y, int count) {
      cpu::apply_stencil(*layer.stencil(), input, y, whole.rows(y, count));
    });
    return whole;
  }

  void evaluate(int index, int y, const Image& into) const {
    std::vector<Image> inputs;
    for (const cpu::Program::Input& input : passes_[index].program.inputs) {
      inputs.push_back(rows(input.layer, y, into.extent.height));
    }
    bindings_[index]->run(inputs, y, into, stored_);
  }

  void compute(int index, int y, const Image& into) const {
    if (!passes_[index].filter) return evaluate(index, y, into);
    filter_separably(index, y, into);
  }

  /// Down, then across. The rows that it reads come in slices, so that a wide filter never holds them all.
  void filter_separably(int index, int y, const Image& into) const {
    const Layer& layer = plan_.layers[index];
    const Pass& pass = passes_[index];
    const Resample& filter = *pass.filter;
    const int width = layer.expression_extent().width;
    const int height = into.extent.height;
    const auto [first_input, end_input] = filter.down.inputs_of(y, height);
    const int input_rows = end_input - first_input;
    const int slice_rows = pass.plain_input ? input_rows : std::min(input_rows, 4 * band_rows());

    // From one slice, a row's sum is whole at once. If it is also filtered across in vectors, rows can go one
    // at a time, and stay in the cache between the two directions.
    const bool goes_row_by_row = slice_rows == input_rows && pass.across.end > 0;
    const int summed_rows = goes_row_by_row ? 1 : height;
    const Image sums_with_margins =
        Image::planar({filter.across.input_size(), summed_rows}, layer.channel_count);
    const Image sums = sums_with_margins.crop(filter.wrap_margin, 0, {width, summed_rows});
    const Image slices = pass.plain_input ? rows(*pass.plain_input, first_input, input_rows)
                                          : Image::planar({width, slice_rows}, layer.channel_count);

    for (int top = first_input; top < end_input; top += slice_rows) {
      const Image slice = slices.rows(0, std::min(slice_rows, end_input - top));
      const bool is_last_slice = top + slice_rows >= end_input;
      if (!pass.plain_input) evaluate(index, top, slice);
      for (int row = 0; row < height; row += summed_rows) {
        cpu::accumulate_down(filter.down, slice, top, sums, y + row);
        if (!is_last_slice) continue;
        cpu::fill_wrap_margins(filter, sums_with_margins);
        cpu::filter_across(filter.across, pass.across, sums_with_margins, into.rows(row, summed_rows));
      }
    }
  }

  const Plan& plan_;
  const std::vector<Pass>& passes_;
  Sources sources_;
  std::vector<std::optional<cpu::Binding>> bindings_;
  std::vector<Image> stored_;
  LayerCache* cache_ = nullptr;
  std::map<int, std::string> contents_;
};

class CpuRenderer : public Renderer {
 public:
  explicit CpuRenderer(Plan to_run) : Renderer(std::move(to_run)), passes_(compile_passes(plan)) {}

  [[nodiscard]] std::unique_ptr<Frame> new_frame(const Sources& sources) const override {
    return std::make_unique<CpuFrame>(plan, passes_, sources);
  }

 private:
  std::vector<Pass> passes_;
};

}  // namespace

std::unique_ptr<Renderer> make_cpu_renderer(Plan plan) {
  return std::make_unique<CpuRenderer>(std::move(plan));
}

}  // namespace tonemill
