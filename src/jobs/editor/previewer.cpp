#include "jobs/editor/previewer.h"

#include <algorithm>
#include <cmath>
#include <cstring>

#include "colour/encoding.h"
#include "colour/primaries.h"
#include "core/parallel.h"
#include "jobs/file_render.h"
#include "jobs/remarks.h"
#include "look/output.h"

namespace tonemill {
namespace {

constexpr Signal screen_signal{.transfer = Transfer::srgb};

/// Without the tone mapper and what follows it.
Look up_to_tone_mapper(Look look, const PlannedLook& planned) {
  const auto mapped = std::ranges::find_if(
      planned.steps, [](const PlannedStep& step) { return step.result.signal.referred != Referred::scene; });
  if (mapped != planned.steps.end())
    look.steps.erase(std::ranges::find(look.steps, mapped->id, &Step::id), look.steps.end());
  look.output.set("dither", std::string("none"));
  return look;
}

void paint_stops(Picture& picture) {
  picture.set_premultiplied(false);
  const Value stops =
      log2(luminance(decode(picture.colour, picture.signal), picture.signal.primaries) / mid_grey);
  picture.colour = rgb(0, 0, 0);
  double from_stops = -1000;
  for (const auto& [below_stops, colour] : false_colours())
    picture.colour = select(stops < std::exchange(from_stops, below_stops), picture.colour,
                            rgb(colour[0], colour[1], colour[2]));
  picture.signal = screen_signal;
}

/// SDR Rec.709 is shown as its codes. Anything else is converted, and clipped.
void encode_for_screen(Picture& picture, const Arguments& output, Names& notes) {
  picture.set_premultiplied(false);
  encode_for_file(picture, output);
  const Signal& signal = picture.signal;
  if (!signal.is_absolute() && !signal.is_linear() && signal.primaries.matches(rec709)) return;
  notes.push_back(fmt::format("the output is {}; the view shows it clipped to sRGB", signal.describe()));
  picture.colour = convert(saturate(picture.colour), signal,
                           {.transfer = Transfer::srgb, .nits_per_unit = signal.nits_per_unit});
  picture.signal = screen_signal;
}

Image packed_columns(const Image& rows, int left, int width) {
  if (width == rows.extent.width) return rows;
  Image packed = Image::interleaved({width, rows.extent.height}, 4, Sample::u8);
  for (int y = 0; y < rows.extent.height; ++y)
    std::memcpy(packed.channels[0].at(0, y), rows.channels[0].at(left, y), std::size_t{4} * width);
  return packed;
}

/// The pixels that a range of shares touches: the first, and how many.
std::pair<int, int> pixels_between(double from, double to, int size) {
  const double first = std::clamp(std::floor(from * size), 0.0, size - 1.0);
  return {static_cast<int>(first),
          static_cast<int>(std::clamp<double>(std::ceil(to * size), first + 1, size) - first)};
}

}  // namespace

const std::vector<FalseColour>& false_colours() {
  static const std::vector<FalseColour> bands{
      {-6.5, {0.16, 0.05, 0.3}}, {-4.5, {0.15, 0.25, 0.75}}, {-2.5, {0.1, 0.6, 0.75}},
      {-0.5, {0.2, 0.6, 0.3}},   {0.5, {0.5, 0.5, 0.5}},     {2.5, {0.9, 0.85, 0.25}},
      {4.5, {0.95, 0.55, 0.15}}, {6.5, {0.85, 0.15, 0.15}},  {1000, {1, 1, 1}}};
  return bands;
}

const ImageFile& Previewer::show(const RenderJob& job) {
  const std::string wanted = join({job.inputs[0], file_stamp(job.inputs[0]), job.input.layer.value_or(""),
                                   job.input.space.value_or(""), join(job.look.import.corona, "\n")},
                                  "\n");
  if (wanted == shown_) return image_;
  RenderJob in_memory = job;
  in_memory.input.kept = &kept_;
  ImageFile image = subjects_of(in_memory)[0].image;
  image.stored = source_of(image.picture()->read_all());
  image.data_x = image.data_y = 0;
  if (!alpha_is_worth_keeping(image)) image.alpha = Alpha::none;
  layers_.clear();
  job_ = in_memory;
  shown_ = wanted;
  return image_ = image;
}

PlannedLook Previewer::plan(const Look& look, std::optional<SizeRequest> size, PlanOutput output) {
  FileAssets assets = shared_.assets.for_input(image_.path.string(), job_.input);
  const PlanInput input{image_.display, image_.signal, image_.alpha, 1, {}, size};
  const auto attempt = [&] {
    output.keep_alpha = image_.alpha != Alpha::none && !light_spreads_;
    return plan_look(look, input, output, assets);
  };
  PlannedLook planned = attempt();
  const bool guessed = std::exchange(light_spreads_, planned.has_spread_light());
  return guessed == light_spreads_ || image_.alpha == Alpha::none ? planned : attempt();
}

std::pair<std::shared_ptr<const Renderer>, std::unique_ptr<Frame>> Previewer::start(
    const PlannedLook& planned, FrameState& state) {
  const auto renderer = shared_.renderers.get(job_.look.backend, planned.plan);
  state = {.uniforms = planned.plan.uniforms, .layers = &layers_};
  return {renderer, renderer->start(planned.sources_with(image_.stored), state)};
}

View Previewer::view(Look look, const ViewRequest& request) {
  const SizeRequest size{.scale = std::clamp(request.scale, 1e-4, 1.0)};
  if (request.in_stops) look = up_to_tone_mapper(look, plan(look, {}, {}));
  Names notes;
  Extent full;
  const auto finish = [&](Picture& picture, Plan& steps) {
    request.in_stops ? paint_stops(picture) : encode_for_screen(picture, look.output, notes);
    full = picture.extent;
    if (!request.is_draft && size.scale < 1) {
      picture.colour = saturate(picture.colour);
      picture.resize(size.of(full), steps);
    }
    picture.alpha = picture.alpha.value_or(1);
  };
  const PlannedLook planned = plan(look, request.is_draft ? std::optional(size) : std::nullopt,
                                   {PlanOutput::Form::codes, 8, false, finish});
  FrameState state;
  const auto running = start(planned, state);
  const Frame& frame = *running.second;
  const Extent scaled = planned.plan.result().extent;
  const auto [left, width] = pixels_between(request.region[0], request.region[2], scaled.width);
  const std::pair<int, int> down = pixels_between(request.region[1], request.region[3], scaled.height);
  const Image rows = Image::interleaved({scaled.width, down.second}, 4, Sample::u8);
  for_each_band(down.second, frame.band_rows(), [&](int y, int count) {
    frame.render(running.first->result_layer(), down.first + y, rows.rows(y, count));
  });
  std::ranges::copy(remarks_on_look(planned, state), std::back_inserter(notes));
  return {packed_columns(rows, left, width),   left,  down.first,           scaled,
          planned.resized_from.value_or(full), notes, planned.slider_ranges};
}

std::vector<ProbedStep> Previewer::probe(const Look& look, double across, double down) {
  PlannedLook planned = plan(look, {}, {});
  planned.steps.insert(planned.steps.begin(),
                       {"input", {planned.first_colour, planned.input, image_.display}});
  const int first_layer = planned.plan.layer_count();
  for (const PlannedStep& step : planned.steps)
    planned.plan.add_result({step.result.colour * rgb(1, 1, 1)}, step.result.extent);
  FrameState state;
  const auto [renderer, frame] = start(planned, state);
  std::vector<ProbedStep> steps;
  for (const auto& [id, picture] : planned.steps) {
    const int layer = first_layer + static_cast<int>(steps.size());
    const Image row = Image::planar({picture.extent.width, 1}, 3);
    frame->prepare(layer, state.uniforms);
    frame->render(layer, pixels_between(down, down, picture.extent.height).first, row);
    const int x = pixels_between(across, across, picture.extent.width).first;
    steps.push_back({id, {row.get(x, 0, 0), row.get(x, 0, 1), row.get(x, 0, 2)}, picture.signal.describe()});
  }
  return steps;
}

}  // namespace tonemill
