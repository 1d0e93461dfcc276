#include "jobs/sequence/video_job.h"

#include <limits>

#include "core/digest.h"
#include "jobs/burn_in.h"

namespace tonemill {
namespace {

class VideoJob {
 public:
  explicit VideoJob(const Batch& batch)
      : batch_(batch), output_(batch.job.output), gaps_(batch.clips[0].gaps(batch.frames)) {}

  void run(const VideoTime& time) {
    check();
    const bool resumes = batch_.job.options.batch.resume;
    const std::optional<Provenance> earlier =
        resumes ? batch_.outputs.ledger().provenance_of(output_) : std::nullopt;
    if (earlier && earlier->recipe == recipe_as_things_stand(time)) {
      batch_.reporter.note({Note::Kind::output, {output_.string() + " is up to date"}});
      return;
    }

    const std::unique_ptr<AtomicFile> file = batch_.outputs.create(output_, Naming::typed_picture);
    VideoFile video(*file, time);
    run_pass(
        batch_, FileReport::Status::encoded, batch_.wanted,
        [&](Item& item) { return render_frame(item, video); }, [&] { ++owed_; });
    pass_gaps_before(std::numeric_limits<FrameNumber>::max());
    for (; last_ && owed_ > 0; --owed_) video.add(*last_);
    video.finish();

    const bool has_every_frame = recipes_.size() == batch_.wanted.size();
    std::optional<Provenance> provenance;
    if (resumes && has_every_frame) provenance = {"", recipe_of(recipes_, time)};
    batch_.outputs.commit(*file, Naming::typed_picture, provenance);
    if (!has_every_frame || !gaps_.empty())
      batch_.reporter.note(
          {Note::Kind::missing, {"where a frame is missing or bad, the video holds the one before"}});
  }

 private:
  void check() const {
    FrameNumber missing = 0;
    for (const FrameRun& gap : gaps_) missing += gap.count();
    if (missing > 10 * std::ssize(batch_.wanted)) fail("most of the video's frames are missing");
    if (const auto first = first_frame(batch_, batch_.wanted))
      batch_.outputs.beside(first->job.files).check(output_, Naming::typed_picture);
  }

  void pass_gaps_before(std::optional<FrameNumber> frame) {
    for (; next_gap_ < gaps_.size() && gaps_[next_gap_].last < frame; ++next_gap_)
      owed_ += gaps_[next_gap_].count();
  }

  [[nodiscard]] std::string recipe_of(const Names& frames, const VideoTime& time) const {
    return Digest()
        .add(join(frames))
        .add(time.frames_per_second)
        .add(time.timecode.value_or(""))
        .add_all(gaps_)
        .text();
  }

  [[nodiscard]] std::optional<std::string> recipe_as_things_stand(const VideoTime& time) const {
    Names recipes;
    try {
      for (const Item* item : batch_.wanted) {
        const OpenFrame frame(batch_, *item);
        recipes.push_back(frame.job.recipe(frame.subject));
      }
    } catch (const Error&) {  // Rendering names the frame.
      return std::nullopt;
    }
    return recipe_of(recipes, time);
  }

  InOrder render_frame(Item& item, VideoFile& video) {
    const OpenFrame open(batch_, item);
    std::shared_ptr<VideoFrame> frame;
    const Sink sink = [&](const OutputImage& image) {
      frame = std::make_shared<VideoFrame>(
          VideoFrame::of(batch_.format(), as_asked(image, open.job.options.output, open.job.files)));
    };
    Timeline timeline = item.timeline;
    FileReport report = report_on(item, FileReport::Status::encoded);
    report.notes = notes_on_choice(open.subject, open.pipeline);
    append(
        report.notes,
        open.pipeline
            .render(open.subject.scene,
                    {with_burn_in(sink, open.job.options.output.burn_in, item.input, item.number)}, timeline)
            .notes);
    append(report.notes, notes_on_sides(*frame, open.pipeline));
    report.read = open.job.files.paths();
    report.written = {output_};
    return [this, &video, frame, report, recipe = open.job.recipe(open.subject)] {
      add(video, frame, report, recipe);
    };
  }

  void add(VideoFile& video, const std::shared_ptr<VideoFrame>& frame, FileReport report,
           const std::string& recipe) {
    try {
      video.check(*frame);
    } catch (const Error& error) {
      ++owed_;
      report.status = FileReport::Status::failed;
      report.failure = error.message();
      return batch_.reporter.file(report);
    }
    pass_gaps_before(report.frame);
    for (; owed_ > 0; --owed_) video.add(last_ ? *last_ : *frame);
    video.add(*frame);
    last_ = frame;
    recipes_.push_back(recipe);
    batch_.reporter.file(report);
  }

  const Batch& batch_;
  Path output_;
  std::vector<FrameRun> gaps_;
  Names recipes_;  ///< Of the frames that went in.
  std::shared_ptr<VideoFrame> last_;
  FrameNumber owed_ = 0;  ///< Frames whose time is still to be filled.
  std::size_t next_gap_ = 0;
};

}  // namespace

Notes notes_on_sides(const VideoFrame& frame, const Pipeline& pipeline) {
  const Extent even = frame.planes.extent;
  if (even == pipeline.planned().plan.result().extent) return {};
  return {
      {Note::Kind::output,
       {fmt::format("video needs even sides, so the edge is repeated to {} x {}", even.width, even.height)}}};
}

VideoTime video_time_of(Batch& batch) {
  const TimeOptions& typed = batch.job.options.time;
  VideoTime time{typed.fps.value_or(AdaptationOptions().frames_per_second), typed.timecode};
  if (const auto first = first_frame(batch, batch.items_of(batch.clips[0])))
    time.frames_per_second = frames_per_second_of(*first);
  if (const auto first = time.timecode ? nullptr : first_frame(batch, batch.wanted))
    time.timecode = first->subject.scene.file.timecode;
  return time;
}

void render_video(Batch& batch) { VideoJob(batch).run(video_time_of(batch)); }

}  // namespace tonemill
