#include "jobs/sequence/metering.h"

#include <cmath>

#include "core/digest.h"
#include "engine/remarks.h"
#include "jobs/sequence/measurement_store.h"
#include "jobs/sequence/trace.h"

namespace tonemill {
namespace {

Subject only_subject(const Batch& batch, const PictureJob& job) {
  std::vector<Subject> subjects = job.subjects();
  if (batch.is_video() && subjects.size() > 1) wrong_call("a video takes one element");
  return std::move(subjects.at(0));
}

/// A frame's look as planned for the first frame's picture, to learn about its meters without opening it.
PlannedLook plan_like(const Batch& batch, const Item& item, const OpenFrame& first) {
  if (!first.subject.chosen.was_keyed) return first.pipeline.planned();
  const PictureJob job = batch.job_for(item);
  const Scene& scene = first.subject.scene;
  const Look look = choose_look(job.look_options(), job.files, &scene.file).look;
  return Pipeline(look, scene.description(), {job.target_for(batch.format())}, job.files).planned();
}

class SequenceMeter {
 public:
  explicit SequenceMeter(Batch& batch)
      : batch_(batch), time_(batch.job.options.time), store_(time_.readings) {}

  /// From a few frames that are spread over the sequence. What any other holds outside alpha is not lost,
  /// since alpha is then either flattened or widened.
  void share_alpha(const std::vector<Item*>& frames) {
    constexpr std::size_t most_samples = 8;
    const std::size_t samples = std::min(frames.size(), most_samples);
    std::optional<AlphaSurvey> all;
    stream_pictures(static_cast<int>(samples), [&](int index) -> InOrder {
      const Item& item = *frames[index * (frames.size() - 1) / std::max<std::size_t>(samples - 1, 1)];
      return [&, own = alpha_of(item)] {
        if (own) all = all.value_or(*own).joined_with(*own);
      };
    });
    for (Item* item : frames) item->timeline.alpha = all;
  }

  /// A peak for each frame would flicker.
  void share_peak(const std::vector<Item*>& frames) {
    const std::vector<Item*> share = time_.meter_only ? batch_.share_of(frames) : frames;
    double peak_nits = 0;
    stream_pictures(static_cast<int>(share.size()), [&](int index) -> InOrder {
      return [&, own = peak_nits_of(*share[index])] { peak_nits = std::max(peak_nits, own); };
    });
    store_.save();
    for (Item* item : frames) item->timeline.peak_nits = peak_nits;
  }

  void read(const std::vector<Item*>& frames, const OpenFrame& first) {
    AdaptationOptions adaptation = adaptation_of(time_);
    adaptation.frames_per_second = frames_per_second_of(first);
    // A meter sees what those before it did, so each takes a pass of its own.
    for (std::size_t meter = 0, count = count_meters(batch_, frames, first); meter < count; ++meter) {
      if (time_.meter_only && batch_.job.options.batch.shard) {
        measure(batch_.share_of(frames), meter);
        return;
      }
      const auto [items, measured] = measure(frames, meter);
      if (items.empty()) return;
      const std::vector<Reading> readings = adapt(measured, adaptation);
      for (std::size_t i = 0; i < items.size(); ++i) items[i]->timeline.readings.push_back(readings[i].stops);
      report(items, measured, readings, first);
    }
  }

  std::vector<TraceRow> trace;

 private:
  [[nodiscard]] std::optional<AlphaSurvey> alpha_of(const Item& item) const {
    try {
      const ImageFile file = batch_.job_for(item).subjects().at(0).scene.file;
      return file.alpha == Alpha::none ? AlphaSurvey() : AlphaSurvey::of(file);
    } catch (const Error&) {  // Rendering names the frame.
      return std::nullopt;
    }
  }

  double peak_nits_of(const Item& item) {
    const auto in_stops = [&] {
      const OpenFrame frame(batch_, item);
      const double nits =
          frame.pipeline.measures_peak() ? frame.pipeline.peak_nits_of(frame.subject.scene) : 0;
      return Measurement{{}, std::log2(std::max(nits, 1.0))};
    };
    try {
      const PictureJob job = batch_.job_for(item);
      job.files.admit(item.input);
      return std::round(
          std::exp2(store_.find_or("peak " + job.scene_recipe({}), in_stops).stops.value_or(0)));
    } catch (const Error&) {  // Rendering names the frame.
      return 0;
    }
  }

  std::pair<std::vector<Item*>, std::vector<Measurement>> measure(const std::vector<Item*>& frames,
                                                                  std::size_t meter) {
    std::vector<Item*> items;
    std::vector<Measurement> all;
    run_pass(batch_, FileReport::Status::metered, frames, [&](Item& item) -> InOrder {
      return [&, measured = item.timeline.readings.size() == meter ? measure_frame(item) : std::nullopt] {
        batch_.reporter.file(report_on(item, FileReport::Status::metered));
        if (!measured) return;
        items.push_back(&item);
        all.push_back(*measured);
      };
    });
    store_.save();
    return {items, all};
  }

  /// With the first meter that has no reading yet, if there is one.
  std::optional<Measurement> measure_frame(const Item& item) {
    const OpenFrame frame(batch_, item);
    const std::vector<Meter>& meters = frame.pipeline.planned().plan.meters;
    if (item.timeline.readings.size() >= meters.size()) return std::nullopt;
    Measurement measured = store_.find_or(frame.job.scene_recipe(frame.subject), [&] {
      return *frame.pipeline.measure(frame.subject.scene, item.timeline);
    });
    measured.meter = meters[item.timeline.readings.size()];
    measured.frame = item.number.value_or(0);
    return measured;
  }

  void report(const std::vector<Item*>& items, const std::vector<Measurement>& measured,
              const std::vector<Reading>& readings, const OpenFrame& first) {
    std::vector<FrameRun> cuts;
    Range range{HUGE_VAL, -HUGE_VAL};
    PlannedLook planned = plan_like(batch_, *items[0], first);
    for (std::size_t i = 0; i < items.size(); ++i) {
      if (first.subject.chosen.was_keyed) planned = plan_like(batch_, *items[i], first);
      std::vector<double> stops = items[i]->timeline.readings;
      const double exposure = exposure_stops(planned, stops);
      stops.back() = measured[i].stops.value_or(stops.back());
      trace.push_back({items[i]->input, measured[i].frame, measured[i].meter.id,
                       exposure_stops(planned, stops), exposure, readings[i].starts_shot});
      range = {std::min(range.low, exposure), std::max(range.high, exposure)};
      if (readings[i].starts_shot) cuts.push_back({measured[i].frame, measured[i].frame});
    }
    batch_.reporter.note(
        {Note::Kind::exposure,
         {fmt::format("{}: {} runs from {:+.2f} to {:+.2f} stops at {:.5g} frames a second{}",
                      items[0]->clip->name(), measured[0].meter.id, range.low, range.high,
                      frames_per_second_of(first),
                      cuts.empty() ? "" : ", with cuts at " + describe_runs(cuts))}});
  }

  Batch& batch_;
  const TimeOptions& time_;
  MeasurementStore store_;
};

}  // namespace

OpenFrame::OpenFrame(const Batch& batch, const Item& item)
    : job(batch.job_for(item)),
      subject(only_subject(batch, job)),
      pipeline(subject.chosen.look, subject.scene.description(), {job.target_for(batch.format())},
               job.files) {}

std::unique_ptr<OpenFrame> first_frame(const Batch& batch, const std::vector<Item*>& frames) {
  for (const Item* item : frames) {
    try {
      return std::make_unique<OpenFrame>(batch, *item);
    } catch (const Error& error) {
      if (error.kind() == Error::Kind::wrong_call) throw;
    }
  }
  return nullptr;
}

double frames_per_second_of(const OpenFrame& first) {
  const double own =
      first.subject.scene.file.frames_per_second.value_or(AdaptationOptions().frames_per_second);
  return first.job.options.time.fps.value_or(own);
}

std::size_t count_meters(const Batch& batch, const std::vector<Item*>& frames, const OpenFrame& first) {
  std::size_t count = first.pipeline.planned().plan.meters.size();
  if (!first.subject.chosen.was_keyed) return count;
  for (const Item* item : frames) count = std::max(count, plan_like(batch, *item, first).plan.meters.size());
  return count;
}

void meter_sequences(Batch& batch) {
  const Names& traces = batch.job.options.time.trace;
  SequenceMeter meter(batch);
  for (const Clip& clip : batch.clips) {
    if (!clip.sequence && traces.empty()) continue;
    const std::vector<Item*> frames = batch.items_of(clip);
    const std::unique_ptr<OpenFrame> first = first_frame(batch, frames);
    if (!first) continue;
    for (const std::string& path : traces)
      batch.outputs.beside(first->job.files).check(path, naming_of_trace(path));
    if (clip.sequence && first->pipeline.scene().alpha != Alpha::none) meter.share_alpha(frames);
    if (clip.sequence && first->pipeline.measures_peak()) meter.share_peak(frames);
    meter.read(frames, *first);
  }
  for (const std::string& path : traces) write_trace(path, meter.trace, batch.outputs);
}

}  // namespace tonemill
