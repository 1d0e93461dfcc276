#include "look/planner.h"

#include "colour/encoding.h"
#include "look/output.h"

namespace tonemill {
namespace {

Picture read_input(Plan& plan, const PlanInput& input, const Signal& wanted, const PlanOutput& output) {
  const int layer = plan.add_source(input.extent, input.alpha == Alpha::none ? 3 : 4);
  Picture picture{.colour = convert(finite(read_colour(layer)), input.signal.value_or(wanted), wanted),
                  .signal = wanted,
                  .extent = input.extent,
                  .premultiplied = input.alpha == Alpha::premultiplied,
                  .sample_images = input.sample_images};
  if (input.alpha == Alpha::none) return picture;
  const Value alpha = saturate(finite(read_channel(layer, alpha_channel)));
  if (input.alpha == Alpha::straight) {
    // What lies under a straight alpha of zero is not light, only left over.
    picture.colour = output.keep_alpha ? select(alpha > 0, picture.colour, 0) : picture.colour * alpha;
  }
  if (output.keep_alpha) picture.alpha = alpha;
  return picture;
}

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

void add_step(const Step& step, Context context) {
  const Stage& stage = *step.stage;
  Picture& picture = context.picture;
  if (!step.input.empty()) picture = context.draft.result_of(step.input);
  check_signal(stage.takes, picture.signal, step.origin.kind);
  picture.set_premultiplied(stage.takes.premultiplied);
  if (stage.fidelity == Fidelity::approximate && !stage.says_when_approximate) context.is_approximate();
  if (stage.gives) picture.signal.referred = *stage.gives;
  try {
    picture.colour = stage.build(context, Value(picture.colour));
  } catch (const StageSkipped&) {  // It stops before it changes the picture.
  }
}

}  // namespace

Sources PlannedLook::sources_with(const Source& picture) const {
  Sources sources = second_inputs;
  sources.insert(sources.begin(), picture);
  return sources;
}

Signal input_signal(const Look& look) {
  Signal signal{.transfer = transfer_named(look.input.text("encoding")),
                .nits_per_unit = look.input.number("nits_per_unit")};
  if (look.input.has("primaries")) {
    signal.primaries = Primaries::named(look.input.text("primaries"));
    return signal;
  }
  for (const Step& step : look.steps) {
    if (!step.enabled) continue;
    if (step.stage->type == "primaries") break;
    if (step.stage->takes.primaries) {
      signal.primaries = *step.stage->takes.primaries;
      break;
    }
  }
  return signal;
}

PlannedLook plan_look(const Look& look, const PlanInput& input, const PlanOutput& output, Assets& assets) {
  PlannedLook planned;
  planned.input = input_signal(look);
  Picture picture = read_input(planned.plan, input, planned.input, output);
  planned.first_colour = picture.colour;
  const auto resize = [&] {
    if (!input.size) return;
    planned.resized_from = picture.extent;
    picture.resize(input.size->of(picture.extent), planned.plan);
  };
  const auto resolve = std::ranges::find_if(
      look.steps, [](const Step& step) { return step.enabled && step.stage->resolves_samples; });
  if (resolve == look.steps.end()) resize();
  for (const Step& step : look.steps) {
    if (!step.enabled) continue;
    const Origin origin{step.origin.place + (step.origin.place.empty() ? "" : ": ") + step.id};
    origin.blame([&] { add_step(step, {step.args, picture, planned, assets, step.id, input.pointwise}); });
    if (resolve != look.steps.end() && &step == &*resolve) resize();
    planned.steps.push_back({step.id, picture});
  }
  if (picture.sample_images > 1) wrong_call("the look has no 'resolve' stage to average the samples with");

  if (output.finish) output.finish(picture, planned.plan);
  if (output.form == PlanOutput::Form::codes) {
    picture.set_premultiplied(false);
    planned.depth_bits = make_codes(picture, look.output, output.depth_bits, assets);
    if (planned.depth_bits == 8) planned.plan.precision = Precision::eight_bits;
  } else {
    picture.set_premultiplied(true);
  }
  planned.output = picture.signal;
  const Value& colour = picture.colour;
  std::vector<Value> channels{colour->width == 3 ? colour : rgb(colour, colour, colour)};
  if (picture.alpha) channels.push_back(*picture.alpha);
  planned.plan.add_result(channels, picture.extent);
  return planned;
}

}  // namespace tonemill
