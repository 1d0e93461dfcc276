#include "look/planner.h"

#include <algorithm>

#include "graph/functions.h"
#include "look/gain_map.h"
#include "look/output.h"
#include "look/screenshot.h"

namespace tonemill {
namespace {

void check_signal(const Takes& takes, const Signal& signal, Error::Kind kind) {
  if (!takes.encoded_too && !signal.is_linear()) {
    throw Error(kind, fmt::format("it needs linear light, but gets {}; put the stage 'linear' before it",
                                  signal.encoding_name()));
  }
  if (takes.primaries && !takes.primaries->matches(signal.primaries)) {
    throw Error(kind, fmt::format("it needs {0}, but gets {1}; put the stage 'primaries to={0}' before it",
                                  takes.primaries->name(), signal.primaries.name()));
  }
}

/// What a finished picture goes back to. scRGB has no codes, so its light goes to HDR10's.
Signal own_signal_of(Signal signal, const Look& look, const Signal& input) {
  signal.stored_gain = Signal().stored_gain;
  if (signal.referred == Referred::scene) signal.nits_per_unit = input.nits_per_unit;
  if (signal.transfer == Transfer::scrgb) {
    signal.transfer = Transfer::pq;
    signal.primaries = rec2020;
  }
  if (look.input.has("primaries")) signal.primaries = input.primaries;
  return signal;
}

/// Of a finished picture, a grade gets the codes and any other stage the light.
Signal signal_for(const Stage& stage, const Signal& own) {
  Signal signal = stage.role == Role::grade && stage.takes.encoded_too ? own : own.linear();
  signal.primaries = stage.takes.primaries.value_or(own.primaries);
  return signal;
}

/// As it leaves scene light, or better, as a tone mapper first gets it.
void note_unmapped_light(WorkingPicture& picture, const Stage& next) {
  const bool is_about_to_be_mapped =
      next.role == Role::tone_mapper && picture.signal.referred != Referred::sdr_display;
  if (picture.unmapped && !is_about_to_be_mapped) return;
  WorkingPicture light = picture;
  light.set_premultiplied(false);
  light.convert_to(light.signal.linear());
  picture.unmapped = {largest(light.colour), light.shape};
}

Look look_for(const Target& target, const Look& shared, const SceneDescription& scene) {
  Look look = target.look.value_or(shared).with_day_applied();
  if (!target.peak_nits || look.aim_at_display(*target.peak_nits)) return look;
  const bool is_finished = look.keeps_own_encoding() && scene.signal && !scene.signal->is_linear();
  if (!is_finished) refuse_hdr_display();
  return look;
}

/// Plans one branch after another.
class Planner {
 public:
  Planner(PlannedLook& planned, Assets& assets) : planned_(planned), assets_(assets) {}

  void add(const Look& look, const Branch& branch) {
    const std::size_t shared_steps = count_shared_steps(look, branch);
    display_peak_nits_ = look.display_peak_nits();
    planned_.input = input_signal(look);
    WorkingPicture picture = shared_steps > 0 ? resume_after(look, shared_steps) : read_scene(look, branch);
    const std::optional<ScreenshotPreview> screenshot = undo_if_screenshot(look, picture, branch);
    const std::size_t end_of_scene_light = look.end_of_scene_light();
    for (std::size_t i = shared_steps; i < look.steps.size(); ++i) {
      const Step& step = look.steps[i];
      if (step.enabled && screenshot && screenshot->holds(step)) {
        planned_.steps.push_back({step.id, picture});
      } else if (step.enabled) {
        add_step(step, picture, branch, i >= end_of_scene_light);
      }
      if (screenshot) screenshot->follow(step, picture);
    }
    add_result(picture, look, branch);
    if (!first_) first_ = FirstBranch{look, branch, planned_.input, planned_.steps, planned_.resized_from};
  }

  void finish() {
    planned_.input = first_->input;
    planned_.steps = first_->steps;
    planned_.resized_from = first_->resized_from;
  }

 private:
  struct FirstBranch {
    Look look;
    Branch branch;
    Signal input;
    std::vector<PlannedStep> steps;
    std::optional<Extent> resized_from;
  };

  /// The leading steps that the first branch has planned already, up to the last enabled one.
  [[nodiscard]] std::size_t count_shared_steps(const Look& look, const Branch& branch) const {
    if (!first_ || first_->branch.alpha != branch.alpha || first_->branch.target.size != branch.target.size ||
        first_->branch.target.needs_square_pixels != branch.target.needs_square_pixels ||
        planned_.scene.gain_map || look.input.flag("screenshot") || first_->look.input != look.input ||
        !first_->input.primaries.matches(input_signal(look).primaries))
      return 0;
    auto end = std::ranges::mismatch(look.steps, first_->look.steps, &Step::does_the_same_as).in1;
    if (look.display_peak_nits() != first_->look.display_peak_nits())
      end = std::find_if(look.steps.begin(), end,
                         [](const Step& step) { return step.stage->role == Role::local_tone; });
    while (end != look.steps.begin() && !std::prev(end)->enabled) --end;
    return end - look.steps.begin();
  }

  WorkingPicture resume_after(const Look& look, std::size_t step_count) {
    const auto last = std::ranges::find(first_->steps, look.steps[step_count - 1].id, &PlannedStep::id);
    planned_.steps.assign(first_->steps.begin(), std::next(last));
    planned_.resized_from = first_->resized_from;
    return last->result;
  }

  WorkingPicture read_scene(const Look& look, const Branch& branch) {
    const SceneDescription& scene = planned_.scene;
    const Value stored = finite(read_colour(0));
    WorkingPicture picture{.colour = stored,
                           .signal = scene.signal.value_or(planned_.input),
                           .shape = {scene.extent, scene.wraps},
                           .sample_images = scene.sample_images};
    if (scene.alpha != Alpha::none && branch.alpha != AlphaTreatment::ignore)
      take_alpha(picture, saturate(finite(read_channel(0, alpha_channel))), scene.alpha, branch.alpha);

    const double gain_weight = scene.gain_map ? gain_map_weight(*scene.gain_map, look, branch.target) : 0;
    if (gain_weight > 0) {
      planned_.second_inputs.push_back(scene.gain_map->pixels);
      apply_gain_map(picture, *scene.gain_map, read_colour(planned_.plan.add_source(scene.extent, 3)),
                     gain_weight);
      if (branch.target.peak_nits) picture.signal.peak_nits = *branch.target.peak_nits;
    }

    if (look.keeps_own_encoding() && scene.signal && !scene.signal->is_linear() && gain_weight == 0) {
      picture.own_signal = own_signal_of(*scene.signal, look, planned_.input);
      const bool is_only_copied = look.steps.empty() && !branch.target.size && !branch.target.shown_size &&
                                  branch.target.holds_codes() && picture.alpha;
      if (is_only_copied) picture.colour = stored;  // With whatever lies under a zero alpha.
      const bool is_stored_so = picture.signal.has_encoding_of(*picture.own_signal);
      picture.convert_to(is_stored_so ? *picture.own_signal : picture.own_signal->linear());
    } else {
      picture.convert_to(look.keeps_own_encoding() ? keeping_its_display(picture.signal) : planned_.input);
      picture.signal.is_calibrated = false;
    }

    planned_.steps.clear();
    planned_.resized_from.reset();
    if (!first_) planned_.first_colour = picture.colour;
    const auto resizes = [](const Step& step) { return step.enabled && step.stage->role == Role::resize; };
    if (std::ranges::none_of(look.steps, resizes)) resize(picture, branch.target);
    return picture;
  }

  /// Light that a look has already mapped is still for the display that it was mapped to.
  [[nodiscard]] Signal keeping_its_display(Signal light) const {
    if (light.referred == Referred::scene) return planned_.input;
    light.primaries = planned_.input.primaries;
    return light;
  }

  void resize(WorkingPicture& picture, const Target& target) {
    const double aspect = target.needs_square_pixels ? planned_.scene.pixel_aspect : 1;
    if (!target.size && aspect == 1) return;
    planned_.resized_from = picture.shape.extent;
    picture.resize(target.size.value_or(SizeRequest()).of(with_square_pixels(picture.shape.extent, aspect)),
                   planned_.plan);
  }

  void add_step(const Step& step, WorkingPicture& picture, const Branch& branch, bool is_past_scene_light) {
    const Stage& stage = *step.stage;
    const Origin origin{step.origin.place + (step.origin.place.empty() ? "" : ": ") + step.id};
    origin.blame([&] {
      if (!step.input.empty()) picture = planned_.result_of(step.input);
      if (is_past_scene_light) widen_if_wanted(picture, branch);
      if (picture.own_signal) picture.convert_to(signal_for(stage, *picture.own_signal));
      check_signal(stage.takes, picture.signal, step.origin.kind);
      const Signal given = picture.signal;
      if (is_past_scene_light) note_unmapped_light(picture, stage);
      Context context = context_for(step, picture, branch);
      if (!stage.says_when_approximate) context.rests_on("", stage.fidelity);
      build(stage, stage.build, context);
      if (stage.role != Role::exposure && stage.role != Role::primaries && stage.role != Role::light_mix)
        picture.is_only_exposed = false;
      const bool has_new_signal = !picture.signal.has_encoding_of(given) ||
                                  picture.signal.referred != given.referred ||
                                  !picture.signal.primaries.matches(given.primaries);
      if (has_new_signal || stage.role == Role::encoding || stage.role == Role::tone_mapper)
        picture.own_signal.reset();
    });
    if (stage.role == Role::resize && !planned_.resized_from) resize(picture, branch.target);
    planned_.steps.push_back({step.id, picture});
  }

  std::optional<ScreenshotPreview> undo_if_screenshot(const Look& look, WorkingPicture& picture,
                                                      const Branch& branch) {
    if (!look.input.flag("screenshot") ||
        !ScreenshotPreview::suits(planned_.scene, branch.target.pointwise.has_value()))
      return std::nullopt;
    const auto run = [&](const Step& step, decltype(Stage::build) how, WorkingPicture& own) {
      const auto caveats = planned_.caveats;
      Context context = context_for(step, own, branch);
      Origin{step.id}.blame([&] { build(*step.stage, how, context); });
      planned_.caveats = caveats;  // The look's own stages give theirs.
    };
    return ScreenshotPreview(look, planned_.scene, picture, run);
  }

  Context context_for(const Step& step, WorkingPicture& picture, const Branch& branch) {
    return {step.args,
            picture,
            planned_,
            assets_,
            step.id,
            branch.target.pointwise,
            branch.target.stays_live,
            display_peak_nits_};
  }

  static void build(const Stage& stage, decltype(Stage::build) how, Context& context) {
    WorkingPicture& picture = context.picture;
    picture.set_premultiplied(stage.takes.premultiplied);
    if (stage.role == Role::tone_mapper) picture.signal.referred = Referred::sdr_display;
    try {
      picture.colour = how(context, Value(picture.colour));
    } catch (const StageSkipped&) {  // It stops before it changes the picture.
    }
  }

  void widen_if_wanted(WorkingPicture& picture, const Branch& branch) const {
    const bool can_hide_light = planned_.scene.alpha == Alpha::premultiplied || picture.light_has_spread;
    if (branch.alpha == AlphaTreatment::widen && can_hide_light) widen_alpha(picture);
  }

  void add_result(WorkingPicture& picture, const Look& look, const Branch& branch) {
    const Target& target = branch.target;
    if (picture.sample_images > 1) wrong_call("the look has no 'resolve' stage to average the samples with");
    const Extent full_extent = planned_.resized_from.value_or(picture.shape.extent);
    if (target.form != Target::Form::values) widen_if_wanted(picture, branch);
    const bool is_own = finish_for_target(picture, target, look.output, planned_);
    if (target.form == Target::Form::gain) {
      picture.colour = gain_stops(last_finished_.value(), picture);
    } else {
      last_finished_ = picture;
    }
    const std::optional<int> depth_bits =
        make_stored(picture, target, look.output, is_own ? planned_.scene.code_bits : std::nullopt, assets_);

    const Value& colour = picture.colour;
    std::vector<Value> channels{colour->width == 3 ? colour : rgb(colour, colour, colour)};
    if (picture.alpha || target.alpha_room == AlphaRoom::always)
      channels.push_back(picture.alpha.value_or(1));
    planned_.results.push_back(
        {planned_.plan.layer_count(), picture.signal, depth_bits, full_extent, picture.light_has_spread});
    planned_.plan.add_result(channels, picture.shape.extent);
  }

  PlannedLook& planned_;
  Assets& assets_;
  std::optional<FirstBranch> first_;
  std::optional<double> display_peak_nits_;
  std::optional<WorkingPicture> last_finished_;
};

}  // namespace

Signal input_signal(const Look& look) {
  Signal signal{.nits_per_unit = look.input.number("nits_per_unit")};
  if (!look.keeps_own_encoding()) signal.transfer = transfer_named(look.input.text("encoding"));
  if (look.input.has("primaries")) {
    signal.primaries = Primaries::named(look.input.text("primaries"));
    return signal;
  }
  for (const Step& step : look.steps) {
    if (!step.enabled) continue;
    if (step.stage->role == Role::primaries) break;
    if (step.stage->takes.primaries) {
      signal.primaries = *step.stage->takes.primaries;
      break;
    }
  }
  return signal;
}

PlannedLook plan_look(const Look& look, const SceneDescription& scene, const std::vector<Branch>& branches,
                      Assets& assets) {
  PlannedLook planned;
  planned.scene = scene;
  const auto reads_alpha = [&](const Branch& branch) {
    return scene.alpha != Alpha::none && branch.alpha != AlphaTreatment::ignore;
  };
  planned.plan.add_source(scene.extent, std::ranges::any_of(branches, reads_alpha) ? 4 : 3);

  Planner planner(planned, assets);
  for (const Branch& branch : branches) planner.add(look_for(branch.target, look, scene), branch);
  planner.finish();

  // PQ and HLG would show a fitted curve's error in a dark channel beside a bright one.
  const auto has_eight_bits = [](const PlannedResult& result) {
    return result.depth_bits == 8 && !result.signal.is_absolute();
  };
  if (std::ranges::all_of(planned.results, has_eight_bits)) planned.plan.precision = Precision::eight_bits;
  return planned;
}

}  // namespace tonemill
