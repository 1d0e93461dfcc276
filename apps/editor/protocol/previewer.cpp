#include "protocol/previewer.h"

#include <algorithm>
#include <cmath>
#include <cstring>

#include "colour/transfers.h"
#include "core/digest.h"
#include "core/parallel.h"
#include "core/platform.h"
#include "graph/evaluate.h"
#include "protocol/look_data.h"
#include "protocol/pixels.h"
#include "protocol/wording.h"
#include "stages/catalogue.h"

namespace tonemill::page {
namespace {

constexpr int thumbnail_pixels = 192;

Image packed_columns(const Image& rows, int left, int width) {
  if (width == rows.extent.width) return rows;
  Image packed = Image::interleaved({width, rows.extent.height}, 4, Sample::u8);
  for (int y = 0; y < rows.extent.height; ++y)
    std::memcpy(packed.channels[0].at(0, y), rows.channels[0].at(left, y), std::size_t{4} * width);
  return packed;
}

Target target_of(const ViewRequest& request) {
  Target target{.form = request.in_stops ? Target::Form::false_colour : Target::Form::screen,
                .depth_bits = 8,
                .dither = !request.in_stops,
                .alpha_room = AlphaRoom::always,
                .screen_stops = request.darker_stops};
  if (request.scale >= 1) return target;
  const SizeRequest size{.scale = std::max(request.scale, 1e-4)};
  (request.is_draft ? target.size : target.shown_size) = size;
  return target;
}

Pair pair_of(Extent extent) { return {1.0 * extent.width, 1.0 * extent.height}; }

void render_region(const OutputImage& image, const std::array<double, 4>& region, View& view) {
  const auto [left, width] = pixels_between(region[0], region[2], image.extent.width);
  const auto [top, height] = pixels_between(region[1], region[3], image.extent.height);
  view.facts.left = left;
  view.facts.top = top;
  view.facts.width = width;
  view.facts.scaled = pair_of(image.extent);
  const Image rows = Image::interleaved({image.extent.width, height}, 4, Sample::u8);
  for_each_band(height, image.band_rows,
                [&](int y, int count) { image.render(view.facts.top + y, rows.rows(y, count)); });
  view.rgba = packed_columns(rows, left, width);
}

Three pixel_of(const OutputImage& image, double across, double down) {
  const Image row = Image::planar({image.extent.width, 1}, 3);
  image.render(pixels_between(down, down, image.extent.height).first, row);
  const int x = pixels_between(across, across, image.extent.width).first;
  return {row.get(x, 0, 0), row.get(x, 0, 1), row.get(x, 0, 2)};
}

/// It starts on the same light as the whole.
Look first_steps(const Look& whole, std::size_t count) {
  Look look = whole;
  look.steps.erase(look.steps.begin() + static_cast<std::ptrdiff_t>(count), look.steps.end());
  if (!look.keeps_own_encoding()) look.input.set("primaries", input_signal(whole).primaries.name());
  return look;
}

/// All that decides which pixels are read.
std::string reading_key(const std::string& path, std::optional<double> at_seconds, const Look& look) {
  Arguments own = look.settings_of_picture(path);
  for (const char* graded : {"exposure", "temperature", "tint", "neutral"}) own.unset(graded);
  Arguments input = look.input;
  for (const char* later : {"primaries", "encoding", "gain_map", "nits_per_unit", "hour", "screenshot"})
    input.unset(later);
  const bool is_coronas = std::ranges::any_of(
      look.steps, [](const Step& step) { return step.stage->type.starts_with("corona."); });
  return join({path, file_stamp(path), to_text(at_seconds.value_or(0)), own.describe(), input.describe(),
               to_text(is_coronas)},
              "\n");
}

/// What the page cannot work out from the look alone.
Values inherited_values(const Look& typed, const Look& now) {
  Values values;
  Look applied = now.with_day_applied();
  const auto add = [&](const std::string& id, const Arguments& args, const std::map<std::string, Keys>& day) {
    for (const auto* keyed : {&args.frame_keys(), &day}) {
      for (const auto& [name, keys] : *keyed) {
        if (name != "enabled" && (keyed != &day || !args.is_given(name)))
          values[fmt::format("{}.{}", id, name)] = applied.arguments_of(id)[name];
      }
    }
  };
  add("input", typed.input, {});
  for (const Step& step : typed.steps) {
    if (std::ranges::count(applied.steps, step.id, &Step::id) > 0) add(step.id, step.args, step.day);
  }
  return values;
}

void describe_plan(const Pipeline& pipeline, ViewFacts& facts) {
  const PlannedLook& planned = pipeline.planned();
  facts.full = pair_of(pipeline.result().full_extent);
  facts.is_metered = !planned.plan.meters.empty() || pipeline.measures_peak();
  for (const auto& [name, range] : planned.slider_ranges) facts.sliders[name] = {range.low, range.high};
  for (const PlannedStep& step : planned.steps)
    facts.fidelities[step.id] = name_of(planned.fidelity_of(step.id));
  const WorkingPicture* last = planned.steps.empty() ? nullptr : &planned.steps.back().result;
  const Signal signal = last != nullptr ? last->signal : planned.scene.signal.value_or(Signal());
  if (last != nullptr ? !last->is_hdr() : !signal.is_absolute()) return;
  facts.peak_nits = signal.peak_nits;
  facts.headroom_stops = std::max(std::log2(signal.peak_nits / signal.nits_per_unit), 0.0);
}

}  // namespace

std::string metering_key(const LookData& look) {
  return Digest().add(encoded(look.steps).dump()).add(encoded(look.input).dump()).text();
}

Previewer::Read Previewer::read(const std::string& path, std::optional<double> at_seconds, const Look& look,
                                const Session& session) {
  const PictureJob job{
      {path}, {.input = {.at = at_seconds}, .look = {.given = given(look)}}, InputFiles(session)};
  Subject subject = job.subjects().at(0);
  const std::optional<FrameNumber> in_clip = subject.scene.file.frame_in_clip();
  return {subject.scene, subject.chosen.is_raw ? std::optional(subject.chosen.look) : std::nullopt,
          in_clip ? in_clip : job.frame_number()};
}

Sitting Previewer::Read::under(const Look& look, const std::string& path) const {
  const Look own = look.for_picture(path);
  return {scene, raw_look.value_or(frame ? own.at_frame(static_cast<double>(*frame)) : own), {}, frame};
}

Sitting Previewer::sit(const Shown& shown) {
  session_.reach().check(shown.path);
  const Look look = look_from(shown.look);
  if (const std::string key = reading_key(shown.path, shown.at_seconds, look); key != key_) {
    session_.run([&] {
      Read fresh = read(shown.path, shown.at_seconds, look, session_);
      fresh.scene = fresh.scene.surveyed();
      read_ = std::move(fresh);
    });
    session_.computed_layers()->clear();
    key_ = key;
  }
  Sitting sitting = read_.under(look, shown.path);
  if (adaptation_.by_path.contains(shown.path) && adaptation_.look == metering_key(shown.look))
    sitting.timeline = adaptation_.by_path.at(shown.path);
  return sitting;
}

Sitting Previewer::sit_small(const std::string& path, const Look& look) {
  session_.reach().check(path);
  const std::string key = reading_key(path, {}, look);
  if (const Read* known = small_.find(key)) return known->under(look, path);
  Read small;
  reading_.run([&] {
    small = key == key_ ? read_ : read(path, {}, look, reading_);
    small.scene = small_copy_of(small.scene, thumbnail_pixels);
  });
  return small_.keep(key, small).under(look, path);
}

View Previewer::view(const ViewRequest& request) {
  Sitting sitting = sit(request.shown);
  const Scene& scene = sitting.scene;
  const Look look =
      request.in_stops ? first_steps(sitting.look, sitting.look.end_of_scene_light()) : sitting.look;
  const InputFiles files(session_);
  const Pipeline pipeline(look, scene.description(), {target_of(request)}, files);
  for (const Path& path : files.paths()) look_file_stamps_.try_emplace(path, file_stamp(path));

  View view;
  describe_plan(pipeline, view.facts);
  view.facts.inherited = inherited_values(look_from(request.shown.look), sitting.look);
  Timeline timeline = sitting.timeline;
  const Sink show = [&](const OutputImage& image) { render_region(image, request.region, view); };
  view.facts.remarks = remarks_of(pipeline.render(scene, {show}, timeline).notes);
  if (!request.marks_clipping) return view;

  // From the codes that a file would get, at their full size.
  const Sink mark = [&](const OutputImage& codes) {
    const double top =
        codes.signal.transfer == Transfer::pq ? evaluate(pq_from_nits(codes.signal.peak_nits))[0] : 1;
    const Extent scaled{static_cast<int>(view.facts.scaled[0]), static_cast<int>(view.facts.scaled[1])};
    view.facts.clipped_share =
        mark_clipping(codes, top - 0.5 / 255, view.rgba, {view.facts.left, view.facts.top}, scaled);
  };
  Pipeline(look, scene.description(), {{.form = Target::Form::codes, .dither = false}}, files)
      .render(scene, {mark}, sitting.timeline);
  return view;
}

View Previewer::thumbnail(const Sitting& small) {
  const ViewRequest whole;
  View view;
  Pipeline(small.look, small.scene.description(), {target_of(whole)}, InputFiles(reading_))
      .render(small.scene, [&](const OutputImage& image) { render_region(image, whole.region, view); });
  return view;
}

std::string Previewer::hdr_view(const ViewRequest& request) {
  Sitting sitting = sit(request.shown);
  const Target target{.form = Target::Form::codes,
                      .depth_bits = 16,
                      .shown_size = SizeRequest{.scale = std::clamp(request.scale, 1e-4, 1.0)}};
  const Path folder = make_private_folder();
  const std::shared_ptr<void> cleaner(nullptr, [&](void*) {
    std::error_code ignored;
    remove_all(folder, ignored);
  });
  AtomicFile file(folder / "view.png");
  const Sink write = [&](const OutputImage& image) { output_format_of(file.target()).write(file, image); };
  Pipeline(sitting.look, sitting.scene.description(), {target}, InputFiles(session_))
      .render(sitting.scene, {write}, sitting.timeline);
  return read_file(file.draft(), max_image_file_mib);
}

std::vector<ProbedStep> Previewer::probe(const PlaceRequest& request) {
  Sitting sitting = sit(request.shown);
  const Look& look = sitting.look;
  // From the whole look backward, since the first target is the one whose stages the others share.
  std::vector<Target> targets;
  std::vector<ProbedStep> steps;
  for (std::size_t count = look.steps.size() + 1; count-- > 0;) {
    if (count > 0 && !look.steps[count - 1].enabled) continue;
    targets.push_back({.alpha = AlphaPolicy::flatten, .look = first_steps(look, count)});
    steps.push_back({count > 0 ? look.steps[count - 1].id : "input"});
  }
  std::vector<Sink> sinks;
  sinks.reserve(steps.size());
  for (ProbedStep& step : steps) {
    sinks.emplace_back([&step, &request](const OutputImage& image) {
      step.value = pixel_of(image, request.place[0], request.place[1]);
      step.signal = image.signal.describe();
    });
  }
  Pipeline(look, sitting.scene.description(), targets, InputFiles(session_))
      .render(sitting.scene, sinks, sitting.timeline);
  std::ranges::reverse(steps);
  return steps;
}

Three Previewer::pick(const PlaceRequest& request) {
  const Sitting sitting = sit(request.shown);
  const Look& look = sitting.look;
  constexpr int reach_pixels = 2;  // A render's noise would spoil one pixel.
  const std::size_t count = std::ranges::find(look.steps, request.id, &Step::id) - look.steps.begin();
  Three sum{};
  const auto add_around = [&](const OutputImage& image) {
    const auto around = [](double share, int size) {
      return pixels_between(share - 1.0 * reach_pixels / size, share + 1.0 * reach_pixels / size, size);
    };
    const auto [left, width] = around(request.place[0], image.extent.width);
    const auto [top, height] = around(request.place[1], image.extent.height);
    const Image rows = Image::planar({image.extent.width, height}, 3);
    image.render(top, rows);
    for (int i = 0; i < 3 * width * height; ++i)
      sum[i % 3] += std::max(rows.get(left + i / 3 % width, i / 3 / width, i % 3), 0.0);
  };
  Pipeline(first_steps(look, count), sitting.scene.description(), {{.alpha = AlphaPolicy::flatten}},
           InputFiles(session_))
      .render(sitting.scene, add_around);
  const double largest = std::ranges::max(sum);
  if (largest == 0) fail("the picture is black there, so it has no colour to pick");
  for (double& channel : sum) channel = std::round(1e4 * channel / largest) / 1e4;
  return sum;
}

int Previewer::look_revision() {
  for (auto& [path, stamp] : look_file_stamps_) {
    const std::string now = file_stamp(path);
    if (std::exchange(stamp, now) != now) ++look_revision_;
  }
  return look_revision_;
}

}  // namespace tonemill::page
