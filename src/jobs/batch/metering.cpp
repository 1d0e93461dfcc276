#include "jobs/batch/metering.h"

#include <algorithm>
#include <cmath>

#include "jobs/batch/journal.h"
#include "jobs/batch/measurement_store.h"
#include "jobs/batch/progress.h"
#include "jobs/batch/trace.h"
#include "jobs/remarks.h"
#include "jobs/statistics.h"

namespace tonemill {
namespace {

PlannedLook plan_subject(const RenderJob& job, const Subject& subject) {
  FileAssets assets = job.shared->assets.for_input(subject.image.path.string(), job.input);
  return plan_look(subject.chosen.look, plan_input(job, subject.image, subject.image.alpha), {}, assets);
}

/// The first frame that opens, which stands for its sequence. The others' faults are told when they are
/// rendered.
std::optional<ImageFile> first_image(const Batch& batch, const std::vector<Item*>& frames) {
  for (const Item* item : frames) {
    try {
      RenderJob job = batch.job_for(*item);
      job.look.screenshot_peak_nits = 0;  // Its look is not wanted, so nothing need be measured.
      return subjects_of(job)[0].image;
    } catch (const Error& error) {
      if (error.kind() == Error::Kind::wrong_call) throw;
    }
  }
  return std::nullopt;
}

/// A frame's look as planned for that first picture, to learn about its meters without opening it.
PlannedLook plan_like(const Batch& batch, const Item& item, const ImageFile& first) {
  RenderJob job = batch.job_for(item);
  job.look.screenshot_peak_nits = item.screenshot_peak_nits.value_or(0);
  return plan_subject(job, {first, choose_look(job.look, &first), {}});
}

std::size_t count_meters(const Batch& batch, const std::vector<Item*>& frames, const ImageFile& first) {
  std::size_t count = 0;
  for (const Item* item : frames) {
    count = std::max(count, plan_like(batch, *item, first).plan.meters.size());
    if (!batch.job.to_hour) break;
  }
  return count;
}

bool takes_its_own_peak(const Batch& batch, const ImageFile& image) {
  return image.signal.is_absolute() && !batch.job.each.look.names_a_look();
}

class SequenceMeter {
 public:
  explicit SequenceMeter(Batch& batch) : batch_(batch), store_(batch.job.readings_folder) {}

  /// A peak for each frame would flicker.
  void share_peak(const std::vector<Item*>& frames) {
    const BatchJob& job = batch_.job;
    const std::vector<Item*> share = job.meter_only ? job.shard.value_or(Shard()).of(frames) : frames;
    double peak_nits = 0;
    stream_pictures(static_cast<int>(share.size()), [&](int index) -> InOrder {
      return [&, own = peak_nits_of(*share[index])] { peak_nits = std::max(peak_nits, own); };
    });
    store_.save();
    for (Item* item : frames) item->screenshot_peak_nits = peak_nits;
  }

  void read(const std::vector<Item*>& frames, const ImageFile& first) {
    const BatchJob& job = batch_.job;
    // A meter sees what those before it did, so each takes a pass of its own.
    for (std::size_t meter = 0, count = count_meters(batch_, frames, first); meter < count; ++meter) {
      if (job.meter_only && job.shard) return void(measure(job.shard->of(frames), meter));
      const auto [items, measured] = measure(frames, meter);
      if (items.empty()) return;
      const std::vector<Reading> readings = adapt(measured, job.adaptation);
      for (std::size_t i = 0; i < items.size(); ++i) items[i]->readings.push_back(readings[i].stops);
      report(items, measured, readings, first);
    }
  }

  std::vector<TraceRow> trace;
  bool all_measured = true;

 private:
  double peak_nits_of(const Item& item) {
    const RenderJob job = batch_.job_for(item);
    const auto in_stops = [&] {
      return Measurement{{}, std::log2(std::max(measure_peak_nits(open_input(item.input, job.input)), 1.0))};
    };
    try {
      return std::exp2(store_.find_or("peak " + recipe_of(job, {}), in_stops).stops.value_or(0));
    } catch (const Error&) {  // Rendering names the frame.
      return 0;
    }
  }

  std::pair<std::vector<Item*>, std::vector<Measurement>> measure(const std::vector<Item*>& frames,
                                                                  std::size_t meter) {
    std::vector<Item*> items;
    std::vector<Measurement> all;
    Progress progress(batch_, "metered", frames.size(), false);
    for_each_item(frames, batch_, progress, [&](Item& item) -> InOrder {
      return [&, measured = item.readings.size() == meter ? measure_frame(item) : std::nullopt] {
        progress.done(item);
        if (!measured) return;
        items.push_back(&item);
        all.push_back(*measured);
      };
    });
    store_.save();
    progress.finish();
    all_measured = all_measured && progress.failures() == 0;
    return {items, all};
  }

  /// With the first meter that has no reading yet, if there is one.
  std::optional<Measurement> measure_frame(const Item& item) {
    const RenderJob job = batch_.job_for(item);
    const Subject subject = subjects_of(job)[0];
    const PlannedLook planned = plan_subject(job, subject);
    if (job.readings.size() >= planned.plan.meters.size()) return std::nullopt;
    const Meter& meter = planned.plan.meters[job.readings.size()];
    Measurement measured = store_.find_or(recipe_of(job, subject.chosen), [&] {
      FrameState state{.uniforms = planned.plan.uniforms, .readings = job.readings};
      const auto renderer = job.shared->renderers.get(job.look.backend, planned.plan);
      return Measurement::of(
          meter, renderer->next_meter_cells(planned.sources_with(subject.image.picture()), state));
    });
    measured.meter = meter;
    measured.frame = item.number.value_or(0);
    return measured;
  }

  void report(const std::vector<Item*>& items, const std::vector<Measurement>& measured,
              const std::vector<Reading>& readings, const ImageFile& first) {
    std::vector<FrameRun> cuts;
    Range range{HUGE_VAL, -HUGE_VAL};
    PlannedLook planned = plan_like(batch_, *items[0], first);
    for (std::size_t i = 0; i < items.size(); ++i) {
      if (batch_.job.to_hour) planned = plan_like(batch_, *items[i], first);
      std::vector<double> stops = items[i]->readings;
      const double exposure = exposure_stops(planned, stops);
      stops.back() = measured[i].stops.value_or(stops.back());
      trace.push_back({items[i]->input, measured[i].frame, measured[i].meter.id,
                       exposure_stops(planned, stops), exposure, readings[i].starts_shot});
      range = {std::min(range.low, exposure), std::max(range.high, exposure)};
      if (readings[i].starts_shot) cuts.push_back({measured[i].frame, measured[i].frame});
    }
    batch_.console.say(fmt::format("{}: {} runs from {:+.2f} to {:+.2f} stops at {} frames a second{}",
                                   items[0]->clip->name(), measured[0].meter.id, range.low, range.high,
                                   batch_.job.adaptation.frames_per_second,
                                   cuts.empty() ? "" : ", with cuts at " + describe_runs(cuts)));
  }

  Batch& batch_;
  MeasurementStore store_;
};

}  // namespace

bool meter_sequences(Batch& batch) {
  SequenceMeter meter(batch);
  for (const Clip& clip : batch.clips) {
    if (!clip.sequence && batch.job.traces.empty()) continue;
    const std::vector<Item*> frames = batch.items_of(clip);
    const std::optional<ImageFile> first = first_image(batch, frames);
    if (!first) continue;
    if (takes_its_own_peak(batch, *first)) meter.share_peak(frames);
    meter.read(frames, *first);
  }
  for (const std::string& path : batch.job.traces) write_trace(path, meter.trace);
  return meter.all_measured;
}

Metering metering_of(Batch& batch) {
  Metering needed;
  for (const Clip& clip : batch.clips) {
    const std::vector<Item*> frames = batch.items_of(clip);
    const std::optional<ImageFile> first = clip.sequence ? first_image(batch, frames) : std::nullopt;
    if (!first) continue;
    needed.has_peak = needed.has_peak || takes_its_own_peak(batch, *first);
    needed.has_meters = needed.has_meters || count_meters(batch, frames, *first) > 0;
  }
  return needed;
}

}  // namespace tonemill
