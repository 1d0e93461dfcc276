#include "jobs/export/shader.h"

#include <deque>

#include "backends/shader/export.h"
#include "engine/output_files.h"

namespace tonemill {
namespace {

PlannedLook plan_shader(const Look& look, const Signal& input, const ShaderJob& job, bool stays_live,
                        const InputFiles& files) {
  const SceneDescription scene{.extent = {1, 1}, .signal = input};
  Target target{.pointwise = job.pointwise.for_job("a shader"), .stays_live = stays_live};
  PlannedLook values = Pipeline(look, scene, {target}, files).planned();
  const bool has_no_codes =
      values.results[0].signal.transfer == Transfer::ictcp || look.output.text_or("encoding", "") == "linear";
  if (has_no_codes) return values;
  target.form = Target::Form::encoded;
  return Pipeline(look, scene, {target}, files).planned();
}

/// A shader's name may end in anything but these.
void check_shader_name(const Path& path) {
  const std::string extension = lower_case(path.extension().string());
  if (has_image_extension(path) ||
      std::ranges::count(words(".toml .conf .cube .clf .ocio .csv .xml"), extension) > 0)
    fail("cannot write {}: a {} file is of another type than a shader", path.string(), extension);
}

}  // namespace

Names shader_language_names() { return {"glsl", "hlsl", "wgsl", "reshade"}; }

PrintedShader print_shader(const ShaderJob& job, const InputFiles& files) {
  shader::ExportRequest request{
      static_cast<shader::Dialect>(index_of_option("lang", job.language, shader_language_names()))};
  const bool is_reshade = request.dialect == shader::Dialect::reshade;
  ChosenLook chosen = choose_look(job.look, files);
  Look& look = chosen.look;
  const Signal input = is_reshade ? Signal{.transfer = Transfer::srgb} : input_signal(look);
  const PlannedLook planned = plan_shader(look, input, job, job.uniforms || is_reshade, files);
  const Signal& output = planned.results[0].signal;
  if (is_reshade && output.is_absolute())
    wrong_call("the ReShade effect is for an SDR back buffer, and this look ends on HDR");

  request.heading = {
      fmt::format("tonemill(): the look {}. {}", Path(chosen.name).filename().string(), look.description),
      fmt::format("Input: {}{}.", input.describe(),
                  is_reshade ? ", as in an SDR back buffer"
                             : fmt::format(", where 1 is {} nits", input.nits_per_unit)),
      fmt::format("Output: {}, not dithered. Write it to a target that does not encode it again.",
                  output.describe())};
  for (const Note& note : planned.notes) request.heading.push_back(note.message.text);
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
  Notes notes = planned.notes;
  if (!exported.folded.empty())
    notes.push_back({Note::Kind::look,
                     {"kept as constants, since a shader would have to work out too much from them: " +
                      join(exported.folded)}});
  return {exported, notes, is_reshade};
}

Notes write_shader(const ShaderJob& job, const InputFiles& files) {
  check_shader_name(job.output);
  auto [exported, notes, is_reshade] = print_shader(job, files);
  const OutputFiles outputs(files, job.overwrite);
  std::vector<std::unique_ptr<AtomicFile>> drafts;
  for (const shader::ExportedTable& table : exported.tables) {
    const Path path = job.output.parent_path() / table.file_name;
    drafts.push_back(outputs.create(path, Naming::guarded));
    write_image(*drafts.back(), output_format_of(path), table.pixels,
                {.transfer = is_reshade ? Transfer::srgb : Transfer::linear}, is_reshade ? 8 : 32);
    notes.push_back({Note::Kind::output, {"it reads the table " + path.string()}});
  }
  drafts.push_back(outputs.create_text(job.output, exported.text));
  for (const std::unique_ptr<AtomicFile>& draft : drafts) outputs.commit(*draft, Naming::guarded);
  return notes;
}

}  // namespace tonemill
