#include "jobs/export/shader_source.h"

#include "colour/encoding.h"
#include "graph/functions.h"
#include "look/output.h"

namespace tonemill {
namespace {

/// The first serves where there is only one.
constexpr std::array<Extent, 10> usual_screens{{{1920, 1080},
                                                {1280, 720},
                                                {2560, 1440},
                                                {3840, 2160},
                                                {1920, 1200},
                                                {1600, 1200},
                                                {3440, 1440},
                                                {5120, 1440},
                                                {1080, 1080},
                                                {1080, 1920}}};

Extent screen_named(const std::string& text) {
  const Extent extent =
      Origin::of({"size", text}).blame([&] { return SizeRequest::parse(text).of(usual_screens[0]); });
  if (std::max(extent.width, extent.height) > 16384)
    wrong_option({"size", text}, "a screen has at most 16384 pixels a side");
  return extent;
}

std::map<int, shader::Slider> sliders_of(const PlannedLook& planned, Look look) {
  const Plan& plan = planned.plan;
  std::map<int, shader::Slider> sliders;
  for (int slot = 0; slot < std::ssize(plan.uniforms); ++slot) {
    if (slot == planned.peak_slot || slot == planned.frame_slot ||
        std::ranges::count(plan.meters, slot, &Meter::slot) > 0)
      continue;
    const std::string& name = plan.uniform_names[slot];
    const Parameter& parameter = look.parameter_of_uniform(name);
    const auto own = planned.slider_ranges.find(name);
    const Range range = own != planned.slider_ranges.end() ? own->second : parameter.slider;
    const double value = plan.uniforms[slot];
    sliders[slot] = {name, value, std::min(range.low, value), std::max(range.high, value), parameter.help};
  }
  return sliders;
}

/// Returns the signal that the plan then gives.
Signal end_in(const std::optional<Signal>& wanted, PlannedLook& planned) {
  Signal own = planned.results[0].signal;
  if (!wanted) return own;
  if (goes_to_screen_as_it_is(own)) own.transfer = Transfer::srgb;
  Signal signal = *wanted;
  signal.nits_per_unit = own.nits_per_unit;
  Value& colour = planned.plan.layers.back().expression[0];
  if (!own.has_encoding_of(signal) || !own.primaries.matches(signal.primaries))
    colour = convert(saturate(colour), own, signal);
  return signal;
}

bool has_codes(const Look& look, const PlannedLook& values) {
  return values.results[0].signal.transfer != Transfer::ictcp &&
         look.output.text_or("encoding", "") != "linear";
}

}  // namespace

ShaderSource::ShaderSource(const ShaderJob& job, const InputFiles& files) : job(job), files(files) {
  const ChosenLook chosen = choose_look(job.look, files);
  look = chosen.look;
  name_ = Path(chosen.name).filename().string();
}

bool ShaderSource::needs_passes() const {
  if (job.pointwise.skip_spatial) return false;
  PointwiseOptions skipping = job.pointwise;
  skipping.skip_spatial = true;
  return Pipeline(look, {.signal = input_signal(look)}, {{.pointwise = skipping.for_job("a shader")}}, files)
      .planned()
      .has_skipped_stages;
}

std::string ShaderSource::stem() const { return shader::tamed(job.output.stem().string(), "-", '_'); }

std::string ShaderSource::heading(const std::string& what, std::string_view mark) const {
  std::string text = shader::comment(fmt::format("{}: the look {}. {}", what, name_, look.description), mark);
  for (const Note& note : notes) text += shader::comment(note.message.text, mark);
  return text;
}

void ShaderSource::take_notes(const Notes& more) {
  for (const Note& note : more) {
    if (std::ranges::none_of(notes,
                             [&](const Note& known) { return known.message.text == note.message.text; }))
      notes.push_back(note);
  }
}

PrintedShader ShaderSource::function(const shader::Language& language, const ShaderScreen& screen,
                                     bool keeps_sliders) {
  const SceneDescription scene{.extent = {1, 1}, .signal = screen.input};
  Target target{.pointwise = job.pointwise.for_job("a shader"), .stays_live = keeps_sliders};
  PlannedLook planned = Pipeline(look, scene, {target}, files).planned();
  if (has_codes(look, planned)) {
    target.form = Target::Form::encoded;
    planned = Pipeline(look, scene, {target}, files).planned();
  }
  output = end_in(screen.output, planned);
  take_notes(planned.notes);

  const bool is_godots = &language == &shader::gdshader;
  shader::ExportRequest request{
      .language = &language, .table_stem = stem(), .table_extension = is_godots ? ".exr" : ".dds"};
  request.heading = {
      fmt::format("Input: {}, where 1 is {} nits.", screen.input.describe(), screen.input.nits_per_unit),
      fmt::format("Output: {}, not dithered.{}", output.describe(),
                  screen.output ? "" : " Write it to a target that does not encode it again.")};
  request.blocks.emplace_back("Input, with NaN and infinity cleaned", planned.first_colour);
  for (const PlannedStep& step : planned.steps)
    request.blocks.emplace_back(step.id + ": " + look.step(step.id).stage->first_sentence(),
                                step.result.colour);
  request.blocks.emplace_back("Output", planned.plan.result().expression[0]);
  if (keeps_sliders) request.sliders = sliders_of(planned, look);

  const shader::Exported exported = export_shader(planned.plan, request);
  PrintedShader printed{heading("tonemill()") + exported.text};
  for (const shader::ExportedTable& table : exported.tables)
    printed.side_files.push_back({table.file_name, table.pixels});
  if (!exported.folded.empty())
    notes.push_back({Note::Kind::look,
                     {"kept as constants, since a shader would have to work out too much from them: " +
                      join(exported.folded)}});
  return printed;
}

std::vector<shader::Effect> ShaderSource::effects(const Look& aimed, const ShaderScreen& screen,
                                                  shader::EffectSet& set, bool keeps_sliders,
                                                  bool has_every_screen) {
  std::vector<Extent> sizes(usual_screens.begin(),
                            has_every_screen ? usual_screens.end() : usual_screens.begin() + 1);
  if (job.size) sizes = {screen_named(*job.size)};
  Target target{.stays_live = keeps_sliders};
  if (job.pointwise.skip_spatial) target.pointwise = job.pointwise.for_job("a shader");
  if (screen.output ||
      has_codes(aimed, Pipeline(aimed, {.signal = screen.input}, {target}, files).planned())) {
    target.form = Target::Form::codes;
    if (screen.output) target.depth_bits = screen.depth_bits;
  }

  std::vector<shader::Effect> made;
  for (const Extent size : sizes) {
    PlannedLook planned = Pipeline(aimed, {size, screen.input}, {target}, files).planned();
    Plan& plan = planned.plan;
    output = end_in(screen.output, planned);
    if (planned.peak_slot)
      plan.uniforms[*planned.peak_slot] = job.pointwise.peak_nits.value_or(screen.input.peak_nits);
    for (const Meter& meter : plan.meters) plan.uniforms[meter.slot] = job.pointwise.metered_stops;
    shader::LiveSlots live{.frame = planned.frame_slot, .has_meters = !job.holds_meters};
    if (keeps_sliders) live.sliders = sliders_of(planned, aimed);
    made.push_back(shader::make_effect(plan, live, set));
    if (made.size() == 1) take_notes(planned.notes);
    if (made.back().suits_any_size) break;
  }
  return made;
}

}  // namespace tonemill
