#include "backends/shader/export.h"

#include <fmt/format.h>

#include <algorithm>
#include <bit>
#include <cctype>
#include <regex>

#include "backends/shader/printer.h"
#include "graph/evaluate.h"

namespace tonemill::shader {
namespace {

constexpr int texture_width = 1024;
constexpr int max_steps_for_a_slider = 150;

/// A name from a look file, made safe for a comment, a string or an identifier. A backslash or a trigraph at
/// the end of a comment would take the next line with it.
std::string tamed(std::string_view text, std::string_view allowed, char stand_in) {
  std::string result;
  for (const unsigned char letter : text) {
    const bool is_safe = letter < 0x80 && (std::isalnum(letter) != 0 ||
                                           allowed.find(static_cast<char>(letter)) != std::string_view::npos);
    if (is_safe || !result.ends_with(stand_in)) result += is_safe ? static_cast<char>(letter) : stand_in;
  }
  return result;
}

std::string as_prose(std::string_view text) {
  return tamed(std::regex_replace(std::string(text), std::regex("cd/m²"), "nits"), " .,:;()[]=+-_/%'", ' ');
}
std::string comment(std::string_view text) { return "// " + as_prose(text) + "\n"; }

class Exporter {
 public:
  Exporter(const Plan& plan, const ExportRequest& request)
      : plan_(plan),
        request_(request),
        is_reshade_(request.dialect == Dialect::reshade),
        language_(*std::array{&glsl, &hlsl, &wgsl, &hlsl}[static_cast<int>(request.dialect)]),
        functions_(language_) {
    for (const auto& [text, colour] : request.blocks) graph_.outputs.push_back(graph_.add(colour));
    is_live_.resize(graph_.size());
    for (const auto& [slot, slider] : request.sliders) keep_if_cheap(slot);
  }

  Exported run() && {
    const Evaluator fixed(graph_, plan_.uniforms);
    Printer printer(
        graph_, functions_, [&](int step) { return leaf(step, fixed); },
        [&](const SharedTable& table) { return table_entry(table); });
    std::string result;
    for (std::size_t i = 0; i < request_.blocks.size(); ++i) {
      printer.body += (i > 0 ? "\n  " : "  ") + comment(request_.blocks[i].first);
      result = printer.variable(graph_.outputs[i]);
    }
    std::vector<Functions::Variable> parameters{{language_.vector, "colour"}};
    if (!names_.empty() && !is_reshade_) parameters.push_back({"TonemillParameters", "p"});
    std::string& text = exported_.text;
    for (const std::string& line : request_.heading) text += comment(line);
    text += "\n" + (is_reshade_ ? reshade_sliders() : parameter_struct()) + textures_ + functions_.text +
            functions_.text_of(language_.vector, "tonemill", parameters, printer.body, result) +
            (is_reshade_ ? reshade_technique() : "");
    return exported_;
  }

 private:
  void keep_if_cheap(int slot) {
    std::vector<bool> depends(graph_.size());
    int steps = 0;
    for (int i = 0; i < graph_.size(); ++i) {
      const Graph::Step& step = graph_.steps[i];
      depends[i] = (step.value->op == Op::uniform && step.value->index == slot) ||
                   std::any_of(step.args.begin(), step.args.begin() + step.arg_count(),
                               [&](int arg) { return depends[arg]; });
      steps += depends[i] && !step.value->varies ? 1 : 0;
    }
    if (steps > max_steps_for_a_slider) exported_.folded.push_back(plan_.uniform_names[slot]);
    if (steps == 0 || steps > max_steps_for_a_slider) return;
    for (int i = 0; i < graph_.size(); ++i) is_live_[i] = is_live_[i] || depends[i];
    std::string name = tamed((is_reshade_ ? "tm_" : "") + plan_.uniform_names[slot], "", '_');
    if (name.ends_with('_')) name.pop_back();
    if (std::isalpha(name[0]) == 0 || name.find('_') == std::string::npos || name.starts_with("gl_"))
      name = fmt::format("tm{}", slot);
    while (std::ranges::any_of(names_, [&](const auto& entry) { return entry.second == name; })) name += '2';
    names_[slot] = name;
  }

  std::optional<std::string> leaf(int step, const Evaluator& fixed) {
    const Value& value = graph_.steps[step].value;
    if (value->op == Op::read) return std::string("colour.") + "xyz"[value->channel];
    if (value->op == Op::join && std::ranges::all_of(std::array{0, 1, 2}, [&](int c) {
          return value[c]->op == Op::read && value[c]->channel == c;
        }))
      return "colour";
    if (value->op == Op::uniform && is_live_[step])
      return (is_reshade_ ? "" : "p.") + names_.at(value->index);
    if (value->varies || is_live_[step]) return std::nullopt;
    const auto [r, g, b] = fixed.step(step);
    return value->width == 1
               ? literal(r)
               : fmt::format("{}({}, {}, {})", language_.vector, literal(r), literal(g), literal(b));
  }

  [[nodiscard]] std::string parameter_struct() const {
    if (names_.empty()) return "";
    const bool is_wgsl = &language_ == &wgsl;
    std::string text = "struct TonemillParameters {\n";
    Names values;
    for (const auto& [slot, name] : names_) {
      const Slider& slider = request_.sliders.at(slot);
      text +=
          fmt::format("  {}{}  {}", fmt::format(fmt::runtime(language_.parameter), language_.scalar, name),
                      is_wgsl ? ',' : ';',
                      comment(fmt::format("Usually {} to {}. {}", slider.low, slider.high, slider.help)));
      values.push_back(literal(plan_.uniforms[slot]));
    }
    if (&language_ == &hlsl)
      return text + fmt::format("}};\nstatic const TonemillParameters tonemill_defaults = {{{}}};\n\n",
                                join(values));
    return text + fmt::format("}};\nconst {}tonemill_defaults = TonemillParameters({});\n\n",
                              is_wgsl ? "" : "TonemillParameters ", join(values));
  }

  [[nodiscard]] std::string reshade_sliders() const {
    std::string text;
    for (const auto& [slot, name] : names_) {
      const Slider& slider = request_.sliders.at(slot);
      const double value = plan_.uniforms[slot];
      text += fmt::format(
          "uniform float {} <\n  ui_type = \"slider\"; ui_min = {}; ui_max = {};\n  ui_label = \"{}\"; "
          "ui_tooltip = \"{}\";\n> = {};\n\n",
          name, literal(std::min(slider.low, value)), literal(std::max(slider.high, value)),
          as_prose(plan_.uniform_names[slot]), as_prose(slider.help), literal(value));
    }
    return text;
  }

  static std::string reshade_technique() {
    return R"(
texture tonemill_back_buffer : COLOR;
sampler tonemill_screen { Texture = tonemill_back_buffer; };

void tonemill_vs(uint id : SV_VertexID, out float4 position : SV_Position, out float2 uv : TEXCOORD) {
  uv = float2(id == 2 ? 2.0 : 0.0, id == 1 ? 2.0 : 0.0);
  position = float4(uv * float2(2.0, -2.0) + float2(-1.0, 1.0), 0.0, 1.0);
}

float4 tonemill_ps(float4 position : SV_Position, float2 uv : TEXCOORD) : SV_Target {
  float4 screen = tex2D(tonemill_screen, uv);
  return float4(tonemill(screen.rgb), screen.a);
}

technique Tonemill {
  pass {
    VertexShader = tonemill_vs;
    PixelShader = tonemill_ps;
  }
}
)";
  }

  [[nodiscard]] Image texture_of(const Table& table) const {
    const int per_entry = is_reshade_ ? 3 : 1;
    const int count = static_cast<int>(table.values.size()) / table.channel_count * per_entry;
    Image image = Image::interleaved({texture_width, (count - 1) / texture_width + 1}, 4,
                                     is_reshade_ ? Sample::u8 : Sample::f32);
    auto* floats = image.channels[0].at<float>(0, 0);
    for (int i = 0; i < image.extent.width * image.extent.height * (is_reshade_ ? 1 : 4); ++i) {
      const auto [entry, c] = std::div(i, is_reshade_ ? 3 : 4);
      floats[i] = entry * per_entry < count
                      ? table.values[entry * table.channel_count + std::min(c, table.channel_count - 1)]
                      : 0;
    }
    return image;
  }

  std::string table_entry(const SharedTable& table) {
    const auto [known, is_new] = tables_.try_emplace(table.get(), tables_.size());
    const std::string name = fmt::format("tonemill_table{}", known->second);
    if (!is_new) return name + "_at";
    const std::string file = fmt::format("{}.table{}.{}", tamed(request_.table_stem, "-", '_'), known->second,
                                         is_reshade_ ? "png" : "dds");
    const Extent extent =
        exported_.tables.emplace_back(ExportedTable{file, texture_of(*table)}).pixels.extent;
    const std::string index =
        table->channel_count == 1 ? "" : fmt::format(", where i = r + {0} (g + {0} b)", table->size);
    textures_ += comment(
        is_reshade_ ? fmt::format("{}: the bytes of channel c of entry i are texel 3 i + c{}.", file, index)
                    : fmt::format("{}: {} x {}, RGBA32F. Entry i is at (i % {}, i / {}){}.", file,
                                  extent.width, extent.height, texture_width, texture_width, index));
    const std::array declarations{"uniform sampler2D {0};", "Texture2D<float4> {0};",
                                  "@group(1) @binding({1}) var {0}: texture_2d<f32>;",
                                  "texture {0}_file < source = \"{2}\"; > {{ Width = {3}; Height = {4}; "
                                  "Format = RGBA8; }};\nsampler {0} {{ Texture = {0}_file; }};"};
    const std::array fetches{"texelFetch({0}, ivec2({1}), 0).rgb", "{0}.Load(int3({1}, 0)).rgb",
                             "textureLoad({0}, vec2i({1}), 0).rgb",
                             "uint4(tex2Dfetch({0}, int2({1})) * 255.0 + 0.5)"};
    const int dialect = static_cast<int>(request_.dialect);
    textures_ += fmt::format(fmt::runtime(declarations[dialect]), name, known->second, file, extent.width,
                             extent.height) +
                 "\n\n";
    const std::string texel = fmt::format(
        fmt::runtime(fetches[dialect]), name,
        fmt::format("i & {}, i >> {}u", texture_width - 1, std::countr_zero(unsigned{texture_width})));
    if (!is_reshade_)
      return functions_.define(language_.vector, name + "_at", {{language_.integer, "i"}}, {}, texel);
    const std::string one =
        functions_.define("float", name + "_float", {{"int", "i"}}, {{"uint4", "b", texel}},
                          "asfloat(b.x | (b.y << 8) | (b.z << 16) | (b.w << 24))");
    return functions_.define("float3", name + "_at", {{"int", "i"}}, {},
                             fmt::format("float3({0}(3 * i), {0}(3 * i + 1), {0}(3 * i + 2))", one));
  }

  const Plan& plan_;
  const ExportRequest& request_;
  bool is_reshade_;
  const Language& language_;
  Functions functions_;
  Graph graph_;
  std::vector<bool> is_live_;
  std::map<int, std::string> names_;
  std::map<const Table*, int> tables_;
  std::string textures_;
  Exported exported_;
};

}  // namespace

Exported export_shader(const Plan& plan, const ExportRequest& request) {
  return Exporter(plan, request).run();
}

}  // namespace tonemill::shader
