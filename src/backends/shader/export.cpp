#include "backends/shader/export.h"

#include <fmt/format.h>

#include <algorithm>

#include "backends/shader/printer.h"
#include "graph/evaluate.h"

namespace tonemill::shader {
namespace {

constexpr int texture_width = 1024;
constexpr int max_steps_for_a_slider = 150;

class Exporter {
 public:
  Exporter(const Plan& plan, const ExportRequest& request)
      : plan_(plan),
        request_(request),
        language_(*request.language),
        has_structs_(&language_ != &gdshader),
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
    if (!names_.empty() && has_structs_) parameters.push_back({"TonemillParameters", "p"});
    std::string& text = exported_.text;
    for (const std::string& line : request_.heading) text += comment(line);
    text += "\n" + std::string(language_.preamble) + (has_structs_ ? parameter_struct() : godot_sliders()) +
            textures_ + functions_.text +
            functions_.text_of(language_.vector, "tonemill", parameters, printer.body, result);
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
    names_[slot] = taken_.emplace_back(identifier_for(plan_.uniform_names[slot], taken_));
  }

  std::optional<std::string> leaf(int step, const Evaluator& fixed) {
    const Value& value = graph_.steps[step].value;
    if (value->op == Op::read) return std::string("colour.") + "xyz"[value->channel];
    if (value->op == Op::join && std::ranges::all_of(std::array{0, 1, 2}, [&](int c) {
          return value[c]->op == Op::read && value[c]->channel == c;
        }))
      return "colour";
    if (value->op == Op::uniform && is_live_[step])
      return (has_structs_ ? "p." : "") + names_.at(value->index);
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

  [[nodiscard]] std::string godot_sliders() const {
    std::string text;
    for (const auto& [slot, name] : names_) {
      const Slider& slider = request_.sliders.at(slot);
      text += comment(slider.help) + fmt::format("uniform float {} : hint_range({}, {}) = {};\n\n", name,
                                                 literal(slider.low), literal(slider.high),
                                                 literal(slider.value));
    }
    return text;
  }

  [[nodiscard]] static Image texture_of(const Table& table) {
    const int count = static_cast<int>(table.values.size()) / table.channel_count;
    Image image = Image::interleaved({texture_width, (count - 1) / texture_width + 1}, 4, Sample::f32);
    auto* floats = image.channels[0].at<float>(0, 0);
    for (int i = 0; i < image.extent.width * image.extent.height * 4; ++i) {
      const auto [entry, c] = std::div(i, 4);
      floats[i] = c == 3 ? 1 : 0;
      if (entry < count && c < 3)
        floats[i] = table.values[entry * table.channel_count + std::min(c, table.channel_count - 1)];
    }
    return image;
  }

  std::string table_entry(const SharedTable& table) {
    const auto [known, is_new] = tables_.try_emplace(table.get(), tables_.size());
    const std::string name = fmt::format("tonemill_table{}", known->second);
    if (!is_new) return name + "_at";
    const std::string file = fmt::format("{}.table{}{}", tamed(request_.table_stem, "-", '_'), known->second,
                                         request_.table_extension);
    const Extent extent =
        exported_.tables.emplace_back(ExportedTable{file, texture_of(*table)}).pixels.extent;
    const std::string index =
        table->channel_count == 1 ? "" : fmt::format(", where i = r + {0} (g + {0} b)", table->size);
    textures_ += comment(fmt::format("{}: {} x {}, RGBA32F. Entry i is at (i % {}, i / {}){}.", file,
                                     extent.width, extent.height, texture_width, texture_width, index));
    textures_ += fmt::format(fmt::runtime(language_.texture), name, known->second) + "\n\n";
    const std::string texel =
        language_.texel(name, fmt::format("i % {}", texture_width), fmt::format("i / {}", texture_width));
    return functions_.define(language_.vector, name + "_at", {{language_.integer, "i"}}, {}, texel + ".rgb");
  }

  const Plan& plan_;
  const ExportRequest& request_;
  const Language& language_;
  bool has_structs_;
  Functions functions_;
  Graph graph_;
  std::vector<bool> is_live_;
  std::map<int, std::string> names_;
  Names taken_;
  std::map<const Table*, int> tables_;
  std::string textures_;
  Exported exported_;
};

}  // namespace

Exported export_shader(const Plan& plan, const ExportRequest& request) {
  return Exporter(plan, request).run();
}

}  // namespace tonemill::shader
