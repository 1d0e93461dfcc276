#include "jobs/batch/render_batch.h"

#include <algorithm>

#include "core/digest.h"
#include "formats/video.h"
#include "jobs/batch/journal.h"
#include "jobs/batch/metering.h"
#include "jobs/batch/progress.h"
#include "jobs/file_render.h"

namespace tonemill {
namespace {

bool render_files(const Batch& batch) {
  const std::vector<Item*> share = batch.job.shard.value_or(Shard()).of(batch.wanted);
  std::vector<Path> outputs(share.size());
  std::ranges::transform(share, outputs.begin(), &Item::output);
  const Journal journal(batch.job.resume ? outputs : std::vector<Path>());
  Progress progress(batch, "rendered", share.size(), true);
  for_each_item(share, batch, progress, [&](Item& item) -> InOrder {
    const RenderJob job = batch.job_for(item);
    std::optional<Names> notes;
    for (Subject& each : subjects_of(job)) {
      const Subject subject = std::move(each);
      const std::string recipe = recipe_of(job, subject.chosen);
      if (journal.has(subject.output, recipe)) continue;
      if (!notes) notes.emplace();
      std::ranges::copy(render_subject(job, subject), std::back_inserter(*notes));
      Journal::record(subject.output, recipe);
    }
    return [&, notes] { notes ? progress.done(item, *notes) : progress.skipped(item); };
  });
  progress.finish();
  return progress.failures() == 0;
}

/// Keeps time: a frame that is missing or bad shows the one before it, or at the start the first good one.
class VideoJob {
 public:
  explicit VideoJob(const Batch& batch)
      : batch_(batch),
        output_(batch.job.each.output),
        gaps_(batch.clips[0].gaps(batch.job.frames)),
        progress_(batch, "encoded", batch.wanted.size(), true) {
    FrameNumber missing = 0;
    for (const FrameRun& gap : gaps_) missing += gap.count();
    if (missing > 10 * std::ssize(batch.wanted)) fail("most of the video's frames are missing");
  }

  bool run() {
    const std::optional<std::string> recipe = batch_.job.resume ? whole_recipe() : std::nullopt;
    if (recipe && Journal({output_}).has(output_, *recipe)) {
      batch_.console.say(output_.string() + " is up to date");
      return true;
    }
    VideoFile video(output_, batch_.job.adaptation.frames_per_second);
    for_each_item(
        batch_.wanted, batch_, progress_, [&](Item& item) { return render_frame(item, video); },
        [&](Item&) { ++owed_; });
    progress_.finish();
    pass_gaps_before(std::numeric_limits<FrameNumber>::max());
    for (; last_ && owed_ > 0; --owed_) video.add(*last_);
    video.commit();
    if (progress_.failures() > 0 || !gaps_.empty())
      batch_.console.say("where a frame is missing or bad, the video holds the one before");
    if (recipe && progress_.failures() == 0) Journal::record(output_, *recipe);
    return progress_.failures() == 0;
  }

 private:
  void pass_gaps_before(std::optional<FrameNumber> frame) {
    for (; next_gap_ < gaps_.size() && gaps_[next_gap_].last < frame; ++next_gap_)
      owed_ += gaps_[next_gap_].count();
  }

  [[nodiscard]] std::optional<std::string> whole_recipe() const {
    Digest digest;
    try {
      for (const Item* item : batch_.wanted) {
        const RenderJob job = batch_.job_for(*item);
        digest.add(recipe_of(job, subjects_of(job)[0].chosen));
      }
    } catch (const Error&) {  // Rendering names the frame.
      return std::nullopt;
    }
    return digest.add(batch_.job.adaptation.frames_per_second).add_all(gaps_).text();
  }

  InOrder render_frame(Item& item, VideoFile& video) {
    const RenderJob job = batch_.job_for(item);
    const std::vector<Subject> subjects = subjects_of(job);
    if (subjects.size() > 1) wrong_call("a video takes one element");
    const Subject& subject = subjects[0];
    protect_inputs(output_, subject.chosen.files);
    const OutputFormat& format = *video_format_of(output_);
    std::shared_ptr<VideoFrame> frame;
    Names notes = subject.notes();
    const Rendered rendered = render_to(
        job, subject.image, subject.chosen.look, format, job.depth_bits, [&](const OutputImage& image) {
          frame = std::make_shared<VideoFrame>(VideoFrame::of(format, image));
          if (frame->extent != image.extent)
            notes.push_back(fmt::format("video needs even sides, so the edge is repeated to {} x {}",
                                        frame->extent.width, frame->extent.height));
        });
    std::ranges::copy(rendered.notes, std::back_inserter(notes));
    return [this, &item, &video, frame, notes] { add(item, video, frame, notes); };
  }

  void add(const Item& item, VideoFile& video, const std::shared_ptr<VideoFrame>& frame, const Names& notes) {
    try {
      video.check(*frame);
    } catch (const Error& error) {
      ++owed_;
      return progress_.failed(item, error.what());
    }
    pass_gaps_before(item.number);
    for (; owed_ > 0; --owed_) video.add(last_ ? *last_ : *frame);
    video.add(*(last_ = frame));
    progress_.done(item, notes);
  }

  const Batch& batch_;
  Path output_;
  std::vector<FrameRun> gaps_;
  Progress progress_;
  std::shared_ptr<VideoFrame> last_;
  FrameNumber owed_ = 0;  ///< Frames whose time is still to be filled.
  std::size_t next_gap_ = 0;
};

}  // namespace

bool render_batch(const BatchJob& job, const Console& console) {
  if (is_one_picture(job)) {
    std::ranges::for_each(render(job.each), console.say);
    return true;
  }
  Batch batch(job, console);
  const LookOptions& look = job.each.look;
  if (look.look && look.import.corona.empty()) choose_look(look);  // A wrong look is said once.
  const bool lacks_frames = report_gaps(batch) && (job.frames || batch.is_video());
  if (!job.meter_only) make_folder(batch.wanted[0]->output.parent_path());
  const bool metered = meter_sequences(batch);
  if (job.meter_only) return metered;
  return (batch.is_video() ? VideoJob(batch).run() : render_files(batch)) && !lacks_frames;
}

}  // namespace tonemill
