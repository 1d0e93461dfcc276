#include "backends/vulkan/kernel_writer.h"

#include <algorithm>

#include "backends/curve_fit.h"
#include "backends/vulkan/instance.h"
#include "core/fail.h"

namespace tonemill::vulkan {
namespace {

constexpr std::size_t max_surfaces = 14;  // With two more addresses, the 128 bytes that every device allows.

/// Stands for NaN in a curve's table, since Vulkan does not promise that sums keep a NaN.
constexpr float missed_slope = 1e30F;

/// More rows keep more reads in flight, but a long formula runs out of registers for them.
int rows_per_thread(Extent extent, int step_count) {
  constexpr int short_formula = 60;
  if (std::int64_t{extent.width} * extent.height < 1 << 20) return 1;
  return step_count <= short_formula ? 4 : 2;
}

}  // namespace

std::string KernelWriter::stored(int index) {
  const Surface& stored = passes_.surfaces[index];
  const std::string slot = slot_of(index);
  std::string texel = fmt::format("Quads({}).at[i]", slot);
  if (stored.channel_count == 1) texel = fmt::format("vec4(Floats({}).at[i])", slot);
  if (stored.sample == Sample::f16) texel = fmt::format("unpack_halves(Pairs({}).at[i])", slot);
  return image(fmt::format("  int i = y * {} + x;\n", stored.extent.width), texel);
}

std::string KernelWriter::expression(int index) {
  const Layer& layer = shared_.plan.layers[index];
  const Graph graph(scalarise(layer.expression));
  step_count_ += graph.size();
  const bool fits =
      shared_.plan.precision == Precision::eight_bits && index + 1 == shared_.plan.layer_count();
  std::string reads;
  for (const int input : layer.inputs(Op::read))
    reads += fmt::format("  vec4 in{} = {}(x, y);\n", input, surface(input));
  const std::vector<int> roots =
      fits ? find_curves(graph, {.with_uniforms = false, .needs_several = true}) : no_curves(graph);
  const std::string exact = assignment(graph, no_curves(graph));
  if (roots == no_curves(graph)) return image(reads + "  vec4 result;\n" + exact, "result");
  // One branch for the pixel, not one for each curve, lets the reads of the tables overlap.
  return image(fmt::format("{}  vec4 result;\n  slopes = 0.0;\n  largest_bits = 0u;\n{}"
                           "  if (slopes >= {} || largest_bits > floatBitsToUint({}) << 1)\n{}",
                           reads, assignment(graph, roots), shader::literal(missed_slope),
                           shader::literal(max_light), exact),
               "result");
}

Kernel KernelWriter::write(const shader::Pass& pass) && {
  kernel_ = {pass.layer, "", {pass.target}, {}};
  const std::string result = work_of(pass);
  const Surface& target = passes_.surfaces[pass.target];
  const int rows = rows_per_thread(target.extent, step_count_);
  const char* store = target.channel_count == 1 ? "FloatsOut(p.at[2]).at[i] = results[k].x"
                                                : "QuadsOut(p.at[2]).at[i] = results[k]";
  if (target.sample == Sample::u8) store = "WordsOut(p.at[2]).at[i] = packUnorm4x8(results[k])";
  kernel_.threads = {target.extent.width, (target.extent.height + rows - 1) / rows};
  kernel_.glsl = fmt::format(R"(#version 460
#extension GL_EXT_buffer_reference_uvec2 : require
#extension GL_EXT_control_flow_attributes : require
layout(local_size_x = {0}, local_size_y = {1}) in;
layout(push_constant) uniform Push {{ uvec2 at[16]; }} p;
#define BUFFER(Name, access, Type, bytes) layout(buffer_reference, std430, buffer_reference_align = bytes) restrict access buffer Name {{ Type at[]; }};
BUFFER(Floats, readonly, float, 4) BUFFER(Pairs, readonly, uvec2, 8) BUFFER(Quads, readonly, vec4, 16)
BUFFER(FloatsOut, writeonly, float, 4) BUFFER(QuadsOut, writeonly, vec4, 16) BUFFER(WordsOut, writeonly, uint, 4)
float slopes;
uint largest_bits;
float watched(float a) {{ largest_bits = max(largest_bits, floatBitsToUint(a) << 1); return a; }}
vec4 unpack_halves(uvec2 words) {{ return vec4(unpackHalf2x16(words.x), unpackHalf2x16(words.y)); }}
{2}
void main() {{
  int x = int(gl_GlobalInvocationID.x);
  int top = int(gl_GlobalInvocationID.y) * {3};
  if (x >= {4} || top >= {5}) return;
  vec4 results[{3}];
  [[unroll]] for (int k = 0; k < {3}; ++k) results[k] = {6}(x, min(top + k, {5} - 1));
  [[unroll]] for (int k = 0; k < {3}; ++k) {{
    int i = (top + k) * {4} + x;
    if (top + k < {5}) {7};
  }}
}}
)",
                             group_width, group_height, functions_.text, rows, target.extent.width,
                             target.extent.height, result, store);
  return kernel_;
}

std::string KernelWriter::assignment(const Graph& graph, const std::vector<int>& roots) {
  std::optional<shader::Printer> printer;
  Sums sums(graph, roots, true);
  const bool is_exact = roots == no_curves(graph);
  const auto leaf_or_curve = [&](int step) -> std::optional<std::string> {
    if (!is_exact && sums.varies(step) && sums.op(step) == Op::finite)
      return fmt::format("watched({})", printer->expression(sums.arg(step, 0)));
    if (const Value& value = sums.value(step); value->op == Op::sample) {
      const std::string x = printer->expression(sums.arg(step, 0));
      const std::string y = printer->expression(sums.arg(step, 1));
      return fmt::format("{}({}, {}).{}", sampler(value->index), x, y, "xyzw"[value->channel]);
    }
    if (!sums.is_curve(step) && sums.varies(step) && sums.is_linear(step))
      return text_of(sums.expand(step), *printer);
    if (!sums.is_curve(step)) return leaf(sums.value(step));
    return fmt::format("{}({})", curve(substitute(graph, step, roots[step], read_channel(0, 0))),
                       printer->expression(roots[step]));
  };
  printer.emplace(graph, functions_, leaf_or_curve,
                  [&](const SharedTable& table) { return table_entry(table); });
  Names channels;
  for (const int output : graph.outputs) channels.push_back(printer->expression(output));
  channels.resize(4, "0.0");
  return fmt::format("  {{\n{}  result = vec4({});\n  }}\n", printer->body, join(channels));
}

std::string KernelWriter::text_of(const Sum& sum, shader::Printer& printer) {
  const auto fixed = [&](const Value& value) {
    return leaf(value).value_or(shader::literal(value->constant));
  };
  Names terms;
  if (sum.offset->op != Op::constant || sum.offset->constant != 0 || sum.factors.empty())
    terms.push_back(fixed(sum.offset));
  for (const auto& [step, factor] : sum.factors)
    terms.push_back(fixed(factor) + " * " + printer.variable(step));
  return "(" + join(terms, " + ") + ")";
}

std::string KernelWriter::slot_of(int index) {
  auto& used = kernel_.surfaces;
  if (std::ranges::count(used, index) == 0) used.push_back(index);
  if (used.size() > max_surfaces)
    fail(use_the_cpu, "one pass of this look reads more than {} images, which the GPU cannot",
         max_surfaces - 1);
  return fmt::format("p.at[{}]", 2 + std::ranges::find(used, index) - used.begin());
}

std::optional<std::string> KernelWriter::leaf(const Value& value) {
  switch (value->op) {
  case Op::constant: return std::nullopt;
  case Op::read: return fmt::format("in{}.{}", value->index, "xyzw"[value->channel]);
  case Op::x: return "float(x)";
  case Op::y: return "float(y)";
  case Op::tile: return tile_at_pixel(value->table);
  default: break;
  }
  if (value->varies || value->width != 1) return std::nullopt;
  Graph& uniforms = shared_.uniforms;
  const int step = uniforms.add(value);
  if (std::ranges::count(uniforms.outputs, step) == 0) uniforms.outputs.push_back(step);
  return fmt::format("Floats(p.at[1]).at[{}]",
                     std::ranges::find(uniforms.outputs, step) - uniforms.outputs.begin());
}

std::string KernelWriter::curve(const Value& function) {
  const int key = shared_.curves.add(function);
  std::string name = fmt::format("curve{}", key);
  if (functions_.has(name)) return name;
  const Graph graph({function});
  if (!shared_.curve_tables.contains(key)) {
    CurveTable table = fit_curve(graph, {});
    std::ranges::replace_if(
        table.pieces, [](float number) { return std::isnan(number); }, missed_slope);
    shared_.curve_tables[key] = {constants_.add(table.pieces), table.shift};
  }
  const auto [offset, shift] = shared_.curve_tables[key];
  functions_.text += functions_.text_of("float", name + "_on", {{"uvec2", "piece"}, {"float", "a"}},
                                        "  slopes += abs(uintBitsToFloat(piece.x));\n",
                                        "fma(uintBitsToFloat(piece.x), a, uintBitsToFloat(piece.y))");
  return functions_.define(
      "float", name, {{"float", "a"}}, {},
      fmt::format("{}_on(Pairs(p.at[0]).at[{}u + (floatBitsToUint(a) >> {})], a)", name, offset / 2, shift));
}

}  // namespace tonemill::vulkan
