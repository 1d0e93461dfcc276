#include "jobs/describe.h"

#include <algorithm>

#include "backends/vulkan/gpu.h"
#include "core/simd.h"
#include "engine/pipeline.h"
#include "look/look_file.h"
#include "stages/catalogue.h"

namespace tonemill {
namespace {

std::string values_with_unit(const Parameter& parameter) {
  return parameter.describe_values() + (parameter.unit.empty() ? "" : " (" + parameter.unit + ")") +
         (parameter.is_live ? ", live" : "");
}

std::string signal_needed(const Takes& takes) {
  const std::string primaries = takes.primaries ? takes.primaries->name() : "any primaries";
  return (takes.encoded_too ? "linear or encoded values in " : "linear light in ") + primaries;
}

std::string parameter_table(const Parameters& parameters) {
  if (parameters.empty()) return "";
  std::string text = "\n| Key | Default | Values | Meaning |\n|---|---|---|---|\n";
  for (const Parameter& parameter : parameters) {
    text += fmt::format("| `{}` | {} | {} | {} |\n", parameter.name, to_text(parameter.initial),
                        values_with_unit(parameter), parameter.help);
  }
  return text;
}

}  // namespace

std::string list_looks() {
  std::string text;
  for (const std::string& name : built_in_look_names())
    text += fmt::format("{:<20}{}\n", name, built_in_look(name).description);
  return text;
}

std::string list_devices() {
  Names others = simd_targets();
  std::erase(others, simd_target());
  std::string text =
      fmt::format("cpu    {}{}\n", simd_target(), others.empty() ? "" : " (also " + join(others) + ")");
  int index = 0;
  for (const auto& [name, kind, lacks] : list_gpus())
    text +=
        fmt::format("gpu {}  {} ({}{})\n", index++, name, kind, lacks.empty() ? "" : "; it lacks " + lacks);
  return index > 0 ? text : text + "gpu    none: no Vulkan driver was found\n";
}

std::string list_stages() {
  std::string text;
  for (const Stage& stage : catalogue()) {
    text += fmt::format("{:<30}{:<13}{}\n", stage.type, name_of(stage.fidelity), stage.first_sentence());
  }
  return text;
}

std::string describe_stage(const std::string& type) {
  const Stage stage = Origin{"stages", Error::Kind::wrong_call}.blame([&]() { return stage_of_type(type); });
  std::string text =
      fmt::format("{}: {}\nRole: {}. Takes {}.\nFidelity: {}. Source: {}.\n", stage.type, stage.summary,
                  name_of(stage.role), signal_needed(stage.takes), name_of(stage.fidelity), stage.source);
  for (const Parameter& parameter : stage.parameters) {
    text += fmt::format("\n  {} = {}\n      {}\n      Takes {}.\n", parameter.name,
                        to_text(parameter.initial), parameter.help, values_with_unit(parameter));
  }
  return text;
}

std::string stage_reference_page() {
  std::string text = R"(# Stages

<!-- Written by `tonemill stages --markdown`. Change the stage's declaration, then run `./dev docs`. -->

Fidelity is **exact** for a published formula, **derived** for one that was recovered and agrees with published
measurements, and **approximate** for a stand-in. [Looks](looks.md) says how stages are put together,
and where each role belongs. A **live** number can change from frame to frame, or in a shader, with nothing compiled again.
)";
  for (const Stage& stage : catalogue()) {
    text += fmt::format("\n## `{}`\n\n{}\n\nRole: {}. Takes {}. Fidelity: {}. Source: {}.\n{}", stage.type,
                        stage.summary, name_of(stage.role), signal_needed(stage.takes),
                        name_of(stage.fidelity), stage.source, parameter_table(stage.parameters));
  }
  return text + "\n## The `[input]` table\n" + parameter_table(input_parameters()) +
         "\n## The `[output]` table\n" + parameter_table(output_parameters()) +
         "\n## The `[picture]` tables\n" + parameter_table(picture_parameters());
}

std::string explain(const LookOptions& options, const InputFiles& files) {
  const ChosenLook chosen = choose_look(options, files);
  const Look look = chosen.look.with_day_applied();
  const SceneDescription scene{.extent = {3840, 2160}, .has_extent = false};
  const PlannedLook planned = Pipeline(look, scene, {Target()}, files).planned();

  Names lines{fmt::format("look {}{}", chosen.name, look.description.empty() ? "" : ": " + look.description),
              fmt::format("input: {}, 1 = {} cd/m²", planned.input.describe(), planned.input.nits_per_unit)};
  auto result = planned.steps.begin();
  for (const Step& step : look.steps) {
    const std::string type = step.id == step.stage->type ? "" : " (" + step.stage->type + ")";
    lines.push_back(fmt::format("  {}{}{}", step.id, type, step.args.describe()));
    lines.push_back(step.enabled ? fmt::format("      {}; gives {}", name_of(planned.fidelity_of(step.id)),
                                               (result++)->result.signal.describe())
                                 : "      switched off");
    for (const auto& [id, fidelity, source] : planned.caveats) {
      if (id == step.id && !source.empty())
        lines.push_back(fmt::format("      {}: {}", name_of(fidelity), source));
    }
  }
  try {
    const PlannedResult coded = Pipeline(look, scene, {{Target::Form::codes}}, files).result();
    lines.push_back(fmt::format("output: {}, {} bits, dither {}", coded.signal.describe(), *coded.depth_bits,
                                look.output.text("dither")));
  } catch (const Error& error) {
    lines.push_back(fmt::format("output: {}", error.message().text));
  }
  const auto passes =
      std::ranges::count_if(planned.plan.layers, [](const Layer& layer) { return !layer.source(); });
  lines.push_back(passes == 1 ? "plan: one pass, streamed from file to file"
                              : fmt::format("plan: {} passes at 3840 x 2160", passes));
  for (std::string& line : lines) line = printable(line);
  return join(lines, "\n") + "\n";
}

}  // namespace tonemill
