#include "jobs/sequence/render_batch.h"

#include "jobs/sequence/metering.h"
#include "jobs/sequence/video_job.h"

namespace tonemill {
namespace {

bool falls_to_this_shard(const Batch& batch, const FrameRun& gap) {
  for (FrameNumber frame = gap.first; frame <= gap.last; ++frame) {
    if (batch.is_in_share(frame)) return true;
  }
  return false;
}

void report_gaps(const Batch& batch) {
  for (const Clip& clip : batch.clips) {
    Gap gap{clip.name(), {}};
    for (const FrameRun& run : clip.gaps(batch.frames)) {
      gap.runs.emplace_back(run.first, run.last);
      if (!batch.job.options.time.meter_only && falls_to_this_shard(batch, run)) batch.reporter.fall_short();
    }
    if (!gap.runs.empty()) batch.reporter.gap(gap);
  }
}

void render_files(const Batch& batch) {
  run_pass(batch, FileReport::Status::rendered, batch.share_of(batch.wanted), [&](Item& item) -> InOrder {
    FileReport report = render_picture(batch.job_for(item), item.destination, batch.outputs);
    report.frame = item.number;
    return [&batch, report] { batch.reporter.file(report); };
  });
}

}  // namespace

void render_batch(const RenderJob& job, const InputFiles& files, Reporter& reporter) {
  Batch batch(job, files, reporter);
  check_named_look(job, files);
  report_gaps(batch);
  meter_sequences(batch);
  if (job.options.time.meter_only) return;
  if (batch.is_video()) return render_video(batch);
  // Even if every frame is up to date.
  remove_abandoned_drafts(batch.wanted[0]->destination.path.parent_path());
  render_files(batch);
}

}  // namespace tonemill
