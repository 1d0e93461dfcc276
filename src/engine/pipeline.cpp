#include "engine/pipeline.h"

#include <algorithm>
#include <mutex>

#include "core/parallel.h"
#include "engine/peak.h"
#include "engine/remarks.h"
#include "graph/evaluate.h"

namespace tonemill {
namespace {

constexpr AlphaSurvey ordinary_cut_out{.is_opaque = false};

SceneDescription as_taken_by(const Look& look, SceneDescription scene) {
  const auto wants_hdr10 = [](const Step& step) { return step.enabled && step.stage->takes.hdr10; };
  if (scene.may_be_hdr10 && (look.input.flag("hdr10") || std::ranges::any_of(look.steps, wants_hdr10))) {
    scene.signal = Signal{.primaries = rec2020, .transfer = Transfer::pq};
    scene.may_be_hdr10 = false;
  }
  return scene;
}

OutputImage output_image(const Frame& frame, const Layer& layer, const PlannedResult& result,
                         double pixel_aspect, const ImageFile& file) {
  return {
      .extent = layer.extent,
      .channel_count = layer.channel_count,
      .depth_bits = result.depth_bits.value_or(32),
      .signal = result.signal,
      .pixel_aspect = pixel_aspect,
      .wraps = file.wraps,
      .band_rows = frame.band_rows(),
      .render = [&frame, index = result.layer](int y, const Image& into) { frame.render(index, y, into); },
      .metadata = file.metadata};
}

bool makes_pixels_square(const Target& target) {
  return target.needs_square_pixels || (target.size && target.size->width && target.size->height);
}

}  // namespace

Sink sink_into(const Image& pixels) {
  return [pixels](const OutputImage& image) {
    if (pixels.extent != image.extent) {
      wrong_call("the output is {} x {}, but must be {} x {}", pixels.extent.width, pixels.extent.height,
                 image.extent.width, image.extent.height);
    }
    for_each_band(image.extent.height, image.band_rows,
                  [&](int y, int count) { image.render(y, pixels.rows(y, count)); });
  };
}

Pipeline::Pipeline(Look look, SceneDescription scene, std::vector<Target> targets, const InputFiles& files)
    : look_(std::move(look)),
      scene_(as_taken_by(look_, std::move(scene))),
      targets_(std::move(targets)),
      session_(files.session()),
      assets_(files),
      without_alpha_(&variant_for(std::vector(targets_.size(), AlphaTreatment::ignore))) {}

Pipeline::Variant& Pipeline::variant_for(const std::vector<AlphaTreatment>& treatments) const {
  const std::scoped_lock lock(mutex_);
  std::unique_ptr<Variant>& variant = variants_[treatments];
  if (variant) return *variant;
  std::vector<Branch> branches;
  for (std::size_t i = 0; i < targets_.size(); ++i) branches.push_back({targets_[i], treatments[i]});
  variant = std::make_unique<Variant>(Variant{plan_look(look_, scene_, branches, assets_)});
  return *variant;
}

bool Pipeline::depends_on_alpha() const {
  return std::ranges::any_of(targets_,
                             [&](const Target& target) { return needs_alpha_survey(target, scene_.alpha); });
}

std::vector<AlphaChoice> Pipeline::alpha_choices(const AlphaSurvey& survey) const {
  // A meter's share of the gain is not known yet. What it lifts into sight has its alpha widened.
  const double gain = survey.is_opaque ? 1 : evaluate(planned().gain(), planned().plan.uniforms)[0];
  std::vector<AlphaChoice> choices;
  for (std::size_t i = 0; i < targets_.size(); ++i)
    choices.push_back(
        choose_alpha(targets_[i], scene_.alpha, survey, {gain, planned().results[i].has_spread_light}));
  return choices;
}

double Pipeline::peak_nits_of(const Scene& scene) const {
  return scene.peak_nits ? *scene.peak_nits : measure_peak_nits(*scene.file.picture(), *scene_.signal);
}

Pipeline::StartedFrame Pipeline::start(const Scene& scene, const Source& picture,
                                       const std::vector<AlphaChoice>& choices, Timeline& timeline) const {
  std::vector<AlphaTreatment> treatments(choices.size());
  std::ranges::transform(choices, treatments.begin(), &AlphaChoice::treatment);
  Variant& variant = variant_for(treatments);
  const PlannedLook& planned = variant.planned;
  if (std::ranges::count(planned.second_inputs, nullptr) > 0)
    wrong_call("the look reads a layer of the file being rendered, and there is no file");
  {
    const std::scoped_lock lock(mutex_);
    if (!variant.renderer) variant.renderer = session_.renderer_for(planned.plan);
  }

  Sources sources{picture};
  append(sources, planned.second_inputs);
  StartedFrame started{planned, *variant.renderer, variant.renderer->new_frame(sources),
                       planned.plan.uniforms};
  if (LayerCache* cache = session_.computed_layers()) started.frame->use_cache(*cache);

  const Names& names = planned.plan.uniform_names;
  for (const auto& [name, value] : timeline.live_values) {
    if (const auto slot = std::ranges::find(names, name); slot != names.end())
      started.uniforms[slot - names.begin()] = value;
  }
  if (planned.frame_slot) started.uniforms[*planned.frame_slot] = static_cast<double>(timeline.frame);
  if (planned.peak_slot)
    started.uniforms[*planned.peak_slot] =
        timeline.peak_nits ? *timeline.peak_nits : timeline.follow_peak(peak_nits_of(scene));
  for (std::size_t i = 0; i < std::min(timeline.readings.size(), planned.plan.meters.size()); ++i)
    started.uniforms[planned.plan.meters[i].slot] = timeline.readings[i];
  return started;
}

Rendered Pipeline::render_with(const Scene& scene, const AlphaSurvey& alpha, const std::vector<Sink>& sinks,
                               Timeline& timeline) const {
  const auto expects = alpha.is_opaque ? Survey::Expects::opaque : Survey::Expects::any_alpha;
  const auto survey = scene.findings ? nullptr : std::make_shared<Survey>(scene.file.picture(), expects);
  const std::vector<AlphaChoice> choices = alpha_choices(alpha);
  auto [planned, renderer, frame, uniforms] =
      start(scene, survey ? survey : scene.file.picture(), choices, timeline);

  for (std::size_t i = timeline.readings.size(); i < planned.plan.meters.size(); ++i) {
    const Meter& meter = planned.plan.meters[i];
    uniforms[meter.slot] =
        timeline.follow(meter, meter.target_stops(renderer.meter_cells(*frame, i, uniforms)));
  }
  for (std::size_t i = 0; i < targets_.size(); ++i) {
    const PlannedResult& result = planned.results[i];
    const double pixel_aspect = makes_pixels_square(targets_[i]) ? 1 : scene.file.pixel_aspect;
    frame->prepare(result.layer, uniforms);
    sinks.at(i)(output_image(*frame, planned.plan.layers[result.layer], result, pixel_aspect, scene.file));
  }

  Notes notes = remarks_on_look(planned, uniforms, timeline.readings.size());
  const Findings findings = survey ? survey->findings() : *scene.findings;
  append(notes, remarks_on_scene(planned, uniforms, findings));
  if (const std::optional<Note> note = remark_on_burning(look_, planned, uniforms, findings))
    notes.push_back(*note);
  for (const AlphaChoice& choice : choices) {
    if (choice.note) notes.push_back(*choice.note);
  }
  return {planned.results, without_repeats(notes)};
}

std::optional<Rendered> Pipeline::render_if_opaque(const Scene& scene, const std::vector<Sink>& sinks,
                                                   Timeline& timeline) const {
  if (scene.findings && !scene.findings->is_opaque) return std::nullopt;
  try {
    Timeline trial = timeline;
    Rendered rendered = render_with(scene, AlphaSurvey(), sinks, trial);
    timeline = trial;
    timeline.alpha = AlphaSurvey();
    return rendered;
  } catch (const Survey::NotOpaque&) {
    return std::nullopt;
  }
}

/// Most files with alpha are opaque, and any other shows it within a few rows. So the first try is as if it
/// were, and no file is decoded twice for the sake of knowing.
Rendered Pipeline::render_deciding_alpha(const Scene& scene, const std::vector<Sink>& sinks,
                                         Timeline& timeline) const {
  if (!depends_on_alpha()) return render_with(scene, ordinary_cut_out, sinks, timeline);
  if (timeline.alpha && !timeline.alpha->is_opaque)
    return render_with(scene, *timeline.alpha, sinks, timeline);
  if (std::optional<Rendered> rendered = render_if_opaque(scene, sinks, timeline)) return *rendered;
  if (timeline.alpha) return render_with(scene, ordinary_cut_out, sinks, timeline);  // Among opaque frames.

  timeline.alpha = scene.alpha ? *scene.alpha : AlphaSurvey::of(scene.file);
  timeline.alpha->is_opaque = false;
  return render_with(scene, *timeline.alpha, sinks, timeline);
}

Rendered Pipeline::render(const Scene& scene, const std::vector<Sink>& sinks, Timeline& timeline) const {
  Rendered rendered;
  session_.run([&] { rendered = render_deciding_alpha(scene, sinks, timeline); });
  return rendered;
}

Rendered Pipeline::render(const Scene& scene, const Sink& sink) const {
  Timeline still;
  return render(scene, {sink}, still);
}

std::optional<Measurement> Pipeline::measure(const Scene& scene, Timeline timeline) const {
  const std::size_t index = timeline.readings.size();
  if (index >= planned().plan.meters.size()) return std::nullopt;
  AlphaSurvey alpha = timeline.alpha.value_or(ordinary_cut_out);
  alpha.is_opaque = false;  // Nothing here would notice if that were wrong.
  std::optional<Measurement> measured;
  session_.run([&] {
    const StartedFrame started = start(scene, scene.file.picture(), alpha_choices(alpha), timeline);
    measured = Measurement::of(started.planned.plan.meters[index],
                               started.renderer.meter_cells(*started.frame, index, started.uniforms));
  });
  return measured;
}

}  // namespace tonemill
