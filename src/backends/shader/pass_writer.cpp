#include "backends/shader/pass_writer.h"

#include <algorithm>

#include "core/digest.h"

namespace tonemill::shader {

std::size_t Constants::add(const std::vector<float>& numbers) {
  const auto [known, is_new] =
      offsets_.try_emplace(Digest().add_all(numbers).number(), (values.size() + 3) / 4 * 4);
  if (is_new) {
    values.resize(known->second);
    values.insert(values.end(), numbers.begin(), numbers.end());
  }
  return known->second;
}

std::string PassWriter::work_of(const Pass& pass) {
  const Layer& layer = plan_.layers[pass.layer];
  std::string input = pass.input ? surface(*pass.input) : expression(pass.layer);
  switch (pass.work) {
  case Pass::Work::filter: return resampled(input, passes_.filters.at(pass.layer));
  case Pass::Work::filter_down: return filtered(input, passes_.filters.at(pass.layer).down, 'y');
  case Pass::Work::filter_across: return filtered_across(input, passes_.filters.at(pass.layer));
  case Pass::Work::convolve: return convolved(input, *layer.stencil(), layer.extent);
  default: return input;
  }
}

std::string PassWriter::surface(int index) {
  if (!surfaces_.contains(index))
    surfaces_[index] = passes_.surfaces[index].is_stored()
                           ? stored(index)
                           : resampled(expression(index), passes_.filters.at(index));
  return surfaces_[index];
}

std::string PassWriter::image(const std::string& body, const std::string& result) {
  std::string name = functions_.fresh_name("tm_image");
  functions_.text += functions_.text_of(language_.quad, name,
                                        {{language_.integer, "x"}, {language_.integer, "y"}}, body, result);
  return name;
}

std::string PassWriter::sampler(int layer) {
  const auto [width, height] = plan_.layers[layer].extent;
  return between_pixels(surface(layer), std::to_string(width), std::to_string(height));
}

std::string PassWriter::between_pixels(const std::string& input, const std::string& width,
                                       const std::string& height) {
  if (samplers_.contains(input)) return samplers_[input];
  const Language& l = language_;
  std::vector<Functions::Variable> locals;
  for (const auto& [axis, size] : {std::pair{"x", width}, {"y", height}}) {
    const auto named = [axis = axis](const char* name) { return fmt::format("{}_{}", name, axis); };
    locals.insert(locals.end(),
                  {{l.integer, named("last"), size + " - 1"},
                   {l.scalar, named("at"), fmt::format("clamp({0}, 0.0, {1}(last_{0}))", axis, l.scalar)},
                   {l.integer, named("a"), fmt::format("clamp({1}(at_{0}), 0, last_{0})", axis, l.integer)},
                   {l.integer, named("b"), fmt::format("min(a_{0} + 1, last_{0})", axis)},
                   {l.scalar, named("t"), fmt::format("at_{0} - {1}(a_{0})", axis, l.scalar)}});
  }
  return samplers_[input] = functions_.define(
             l.quad, functions_.fresh_name("tm_sample"), {{l.scalar, "x"}, {l.scalar, "y"}}, locals,
             fmt::format("({0}(a_x, a_y) * (1.0 - t_x) + {0}(b_x, a_y) * t_x) * (1.0 - t_y) + "
                         "({0}(a_x, b_y) * (1.0 - t_x) + {0}(b_x, b_y) * t_x) * t_y",
                         input));
}

std::string PassWriter::table_entry(const SharedTable& table) {
  if (!table_offsets_.contains(table.get())) table_offsets_[table.get()] = constants_.add(table->values);
  const std::size_t offset = table_offsets_[table.get()];
  return functions_.define(
      language_.vector, fmt::format("tm_table{}", offset), {{language_.integer, "i"}}, {},
      table->channel_count == 1
          ? fmt::format(fmt::runtime(language_.splat), constant_at(fmt::format("{} + i", offset)))
          : triple_at(fmt::format("{} + i", offset / 4)));
}

std::string PassWriter::tile_at_pixel(const SharedTable& table) {
  return constant_at(
      fmt::format("{0} + y % {1} * {1} + x % {1}", constants_.add(table->values), table->size));
}

std::string PassWriter::loop(std::string_view counter, std::size_t count) const {
  return std::string(count <= 16 ? unrolled() : "") +
         fmt::format(fmt::runtime(language_.loop), counter, count);
}

std::string PassWriter::zeros(std::string_view name) const {
  return "  " +
         fmt::format(fmt::runtime(language_.variable), language_.quad, name,
                     fmt::format("{}(0.0, 0.0, 0.0, 0.0)", language_.quad)) +
         "\n";
}

std::string PassWriter::filtered(const std::string& input, const Taps& taps, char axis) {
  const int count = taps.most_weights();
  // Each tap's weights for all the outputs lie together, after each output's first input.
  std::vector<float> values(std::size_t{1} * taps.output_size() * (count + 1));
  for (int i = 0; i < taps.output_size(); ++i) {
    const int first = std::min(taps.first(i), taps.input_size() - count);
    values[i] = static_cast<float>(first);
    int tap = taps.first(i) - first;
    for (const float weight : taps.weights(i)) values[++tap * taps.output_size() + i] = weight;
  }
  const std::size_t offset = constants_.add(values);
  const std::string first =
      fmt::format("{}({})", language_.integer, constant_at(fmt::format("{} + {}", offset, axis)));
  const std::string weight =
      constant_at(fmt::format("{} + (t + 1) * {} + {}", offset, taps.output_size(), axis));
  return image(functions_.declare({language_.integer, "first", first}) + zeros("sum") +
                   fmt::format("  {} {{ sum += {} * {}({}); }}\n", loop("t", count), weight, input,
                               axis == 'x' ? "first + t, y" : "x, first + t"),
               "sum");
}

std::string PassWriter::filtered_across(const std::string& input, const Resample& filter) {
  if (filter.wrap_margin == 0) return filtered(input, filter.across, 'x');
  const int width = filter.across.input_size() - 2 * filter.wrap_margin;
  return filtered(image("", fmt::format("{}((x + {}) % {}, y)", input, filter.column_of(0), width)),
                  filter.across, 'x');
}

std::string PassWriter::resampled(const std::string& input, const Resample& filter) {
  return filtered(filtered_across(input, filter), filter.down, 'y');
}

std::string PassWriter::convolved(const std::string& input, const Stencil& stencil, Extent extent) {
  constexpr std::size_t batch = 8;  // With no branch among them, these reads are in flight together.
  const std::size_t batches = (stencil.taps.size() + batch - 1) / batch;
  std::vector<float> values;
  for (const auto& [x, y, weight] : stencil.taps)
    values.insert(values.end(), {static_cast<float>(x), static_cast<float>(y), weight, 0});
  values.resize(4 * batch * batches);

  const Language& l = language_;
  std::string tap = functions_.declare(
      {l.vector, "tap", triple_at(fmt::format("{} + b * {} + t", constants_.add(values) / 4, batch))});
  for (const auto& [axis, size] : {std::pair{"x", extent.width}, {"y", extent.height}}) {
    tap += functions_.declare(
        {l.integer, fmt::format("at_{}", axis), fmt::format("{0} + {1}(tap.{0})", axis, l.integer)});
    tap += functions_.declare(
        {l.integer, fmt::format("inside_{}", axis), fmt::format("clamp(at_{}, 0, {})", axis, size - 1)});
  }
  // A choice here would become a branch.
  const std::string weight = fmt::format("tap.z * {0}(at_x == inside_x) * {0}(at_y == inside_y)", l.scalar);
  return image(zeros("sum") + fmt::format("  {} {{ {} {{\n{}  sum += {} * {}(inside_x, inside_y);\n  }} }}\n",
                                          fmt::format(fmt::runtime(l.loop), "b", batches), loop("t", batch),
                                          tap, weight, input),
               "sum");
}

}  // namespace tonemill::shader
