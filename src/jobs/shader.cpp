#include "jobs/shader.h"

#include <deque>

#include "backends/shader/export.h"
#include "look/output.h"

namespace tonemill {

Names shader_language_names() { return {"glsl", "hlsl", "wgsl", "reshade"}; }

PrintedShader print_shader(const ShaderJob& job) {
  shader::ExportRequest request{
      static_cast<shader::Dialect>(index_of_option("--lang", job.language, shader_language_names()))};
  const bool is_reshade = request.dialect == shader::Dialect::reshade;
  ChosenLook chosen = choose_look(job.look);
  Look& look = chosen.look;
  const Signal input = is_reshade ? Signal{.transfer = Transfer::srgb} : input_signal(look);
  const auto finish = [&](Picture& picture, Plan&) {
    const bool has_codes =
        picture.signal.transfer != Transfer::ictcp && look.output.text_or("encoding", "") != "linear";
    if (has_codes) encode_for_file(picture, look.output);
    if (has_codes) picture.colour = saturate(picture.colour);
  };
  FileAssets assets;
  const Pointwise pointwise{"a shader", true, job.pointwise.skip_spatial, job.pointwise.metered_stops};
  const PlannedLook planned =
      plan_look(look, {.signal = input, .pointwise = pointwise}, {.finish = finish}, assets);
  if (is_reshade && planned.output.is_absolute())
    wrong_call("the ReShade effect is for an SDR back buffer, and this look ends on HDR");

  request.heading = {
      fmt::format("tonemill(): the look {}. {}", Path(chosen.name).filename().string(), look.description),
      fmt::format("Input: {}{}.", input.describe(),
                  is_reshade ? ", as in an SDR back buffer"
                             : fmt::format(", where 1 is {} nits", input.nits_per_unit)),
      fmt::format("Output: {}, not dithered. Write it to a target that does not encode it again.",
                  planned.output.describe())};
  request.heading.insert(request.heading.end(), planned.notes.begin(), planned.notes.end());
  request.blocks.emplace_back("Input, with NaN and infinity cleaned", planned.first_colour);
  for (const PlannedStep& step : planned.steps)
    request.blocks.emplace_back(step.id + ": " + look.step(step.id).stage->first_sentence(),
                                step.result.colour);
  request.blocks.emplace_back("Output", planned.plan.result().expression[0]);
  request.table_stem = job.output.stem().string();
  for (int slot = 0; (job.uniforms || is_reshade) && slot < std::ssize(planned.plan.uniforms); ++slot) {
    const Parameter& parameter = look.parameter_of_uniform(planned.plan.uniform_names[slot]);
    const auto own = planned.slider_ranges.find(planned.plan.uniform_names[slot]);
    const Range range = own != planned.slider_ranges.end() ? own->second : parameter.slider;
    request.sliders[slot] = {range.low, range.high, parameter.help};
  }

  const shader::Exported exported = export_shader(planned.plan, request);
  Names notes = planned.notes;
  if (!exported.folded.empty())
    notes.push_back("kept as constants, since a shader would have to work out too much from them: " +
                    join(exported.folded));
  return {exported, notes, chosen.files, is_reshade};
}

Names write_shader(const ShaderJob& job) {
  auto [exported, notes, inputs, is_reshade] = print_shader(job);
  std::deque<AtomicFile> files;
  for (const shader::ExportedTable& table : exported.tables) {
    const Path path = job.output.parent_path() / table.file_name;
    protect_inputs(path, inputs);
    write_image(files.emplace_back(path), output_format_of(path), table.pixels,
                {.transfer = is_reshade ? Transfer::srgb : Transfer::linear}, is_reshade ? 8 : 32);
    notes.push_back("it reads the table " + path.string());
  }
  protect_inputs(job.output, inputs);
  files.emplace_back(job.output).write(exported.text);
  for (AtomicFile& file : files) file.commit();
  return notes;
}

}  // namespace tonemill
