#include "jobs/clip/render_clip.h"

#include <future>

#include "jobs/burn_in.h"
#include "jobs/clip/scene_peak.h"
#include "jobs/delivery.h"
#include "jobs/sequence/video_job.h"

namespace tonemill {
namespace {

void check_clip_options(const RenderOptions& options, bool is_video) {
  const TimeOptions& time = options.time;
  const std::map<std::string, bool> is_given{
      {"at", options.input.at.has_value()},       {"layer", options.input.layer.has_value()},
      {"sdr", options.output.sdr.has_value()},    {"frames", is_video && options.batch.frames},
      {"shard", options.batch.shard.has_value()}, {"fps", time.fps.has_value()},
      {"lock_exposure", time.lock_exposure},      {"lock_frame", time.lock_frame.has_value()},
      {"to_hour", time.to_hour.has_value()},      {"trace", !time.trace.empty()},
      {"readings", time.readings.has_value()},    {"meter_only", time.meter_only}};
  for (const auto& [name, given] : is_given) {
    if (given) wrong_option({name}, "it does not go with a whole clip");
  }
  if (!options.further_outputs.empty()) wrong_call("a whole clip goes to one output at a time");
}

class ClipJob {
 public:
  ClipJob(PictureJob job, const Destination& destination, const OutputFiles& outputs, Reporter& reporter)
      : job_(std::move(job)),
        destination_(destination),
        outputs_(outputs.beside(job_.files)),
        reporter_(reporter),
        cuts_(adaptation_of(job_.options.time).cuts),
        origin_{job_.sources[0]},
        probe_(origin_.blame([&] { return ClipProbe::of(job_.files.admit(job_.sources[0])); })),
        report_{.input = job_.sources[0], .output = destination.path} {
    job_.options.input =
        with_settings_of_look(job_.options.input, job_.sources[0], job_.options.look, job_.files);
    ImageFile picture = probe_.picture;
    take_input_options(picture, job_.options.input);
    origin_.blame([&] { check_colours(picture); });
    subject_.chosen = choose_look(job_.look_options(), job_.files, &picture);
    subject_.chosen.look = subject_.chosen.look.for_picture(job_.sources[0]);
    reader_.emplace(probe_);
    if (!advance()) fail("{}: it has no frame that can be decoded", job_.sources[0]);
  }

  void write_video(const OutputFormat& format) {
    // A clip has noise of its own. More would cost the encoder a tenth in size and a sixth in time.
    if (!subject_.chosen.look.output.is_given("dither")) job_.options.output.no_dither = true;
    const Target target = job_.target_for(format);
    plan(target);  // It reads the files that the recipe counts.
    const std::optional<std::string>& timecode = job_.options.time.timecode;
    const Provenance provenance{
        Provenance::source_key(job_.sources[0]),
        job_.recipe(subject_) + job_.options.time.cuts.value_or("") + timecode.value_or("")};
    if (is_up_to_date(job_, destination_, provenance, outputs_.ledger())) {
      report_.status = FileReport::Status::skipped;
      return reporter_.file(report_);
    }

    const std::unique_ptr<AtomicFile> file = outputs_.create(destination_.path, destination_.naming);
    VideoFile video(*file, {.timecode = timecode ? timecode : probe_.picture.timecode},
                    SourceClip{probe_, frame_->tick_seconds, job_.options.output.keep_location});
    std::future<void> writing;  // Of the frame before, while this one renders.
    each_frame(FileReport::Status::encoded, probe_.picture.clip->frame_count, [&](FileReport& told) {
      const VideoFrame frame = video_frame(plan(target), format, told.notes);
      if (writing.valid()) writing.get();
      writing =
          std::async(std::launch::async, [&video, frame, ticks = frame_->ticks] { video.add(frame, ticks); });
      return true;
    });
    writing.get();
    video.finish();
    outputs_.commit(*file, destination_.naming,
                    destination_.is_in_batch ? std::optional(provenance) : std::nullopt);
    report_.written = {destination_.path};
    end();
  }

  void write_frames(const FramePattern& pattern) {
    const std::optional<std::vector<FrameNumber>> wanted = frames_in("frames", job_.options.batch.frames);
    if (wanted) last_frame_ = wanted->back();
    const Target target = job_.target_for(output_format_of(destination_.path));
    each_frame(
        FileReport::Status::rendered, wanted ? std::ssize(*wanted) : probe_.picture.clip->frame_count,
        [&](FileReport& told) {
          const Pipeline& metering = plan(target);
          PictureJob own = job_;
          own.frame = timeline_.frame;
          own.timeline = timeline_;
          while (const std::optional<Measurement> measured = metering.measure(subject_.scene, own.timeline))
            own.timeline.readings.push_back(timeline_.follow(measured->meter, measured->stops));
          if (wanted && !std::ranges::binary_search(*wanted, timeline_.frame)) return false;
          told.output = pattern.path_of(timeline_.frame);
          Subject now = subject_;
          now.chosen.look = look_now();
          deliver(own, now, {told.output, Naming::typed_picture, true}, outputs_, told);
          if (told.written.empty()) told.status = FileReport::Status::skipped;
          append(report_.written, told.written);
          return true;
        });
    end();
  }

 private:
  [[nodiscard]] Look look_now() const {
    return subject_.chosen.look.at_frame(static_cast<double>(timeline_.frame));
  }

  /// Once, unless the look is keyed.
  const Pipeline& plan(const Target& target) {
    if (!pipeline_ || subject_.chosen.look.has_frame_keys())
      pipeline_.emplace(look_now(), subject_.scene.description(), std::vector{target}, job_.files);
    return *pipeline_;
  }

  /// To the next frame, with the timeline brought up to it.
  bool advance() {
    const auto read = [this] { return origin_.blame([&] { return reader_->next(); }); };
    std::optional<ClipFrame> next = reading_.valid() ? reading_.get() : read();
    if (!next) return false;
    reading_ = std::async(std::launch::async, read);
    const double dt_seconds = frame_ ? std::max(next->seconds() - frame_->seconds(), 0.0) : 0;
    frame_ = std::move(next);

    const InputOptions& input = job_.options.input;
    take_input_options(frame_->picture, input);
    subject_.scene = scene_of(frame_->picture, input, job_.files);
    if (input.crop) subject_.scene = subject_.scene.cropped(*input.crop);
    const ImageFile& picture = subject_.scene.file;
    const Glance glance = Glance::at(*picture.stored, picture.signal);
    ++timeline_.frame;
    if (cuts_ ? std::ranges::binary_search(*cuts_, timeline_.frame)
              : last_glance_ && glance.is_cut_from(*last_glance_)) {
      timeline_.cut();
      peak_.cut();
    }
    last_glance_ = glance;
    timeline_.advance(dt_seconds);
    timeline_.peak_nits = peak_.follow(glance.peak_nits, dt_seconds);
    return true;
  }

  /// `work` returns whether the frame was wanted.
  void each_frame(FileReport::Status pass, std::int64_t count, const std::function<bool(FileReport&)>& work) {
    report_.status = pass;
    reporter_.start_pass(pass, count);
    do {
      if (reporter_.is_interrupted()) fail("interrupted, so {} was not finished", destination_.path.string());
      FileReport told{pass, report_.input, report_.output, timeline_.frame};
      if (!work(told)) continue;
      if (report_.notes.empty()) {
        report_.notes = told.notes;
      } else {
        told.notes.clear();  // Their figures differ from frame to frame.
      }
      reporter_.tell(told);
    } while (timeline_.frame != last_frame_ && advance());
  }

  VideoFrame video_frame(const Pipeline& pipeline, const OutputFormat& format, Notes& notes) {
    const OutputOptions& options = job_.options.output;
    std::optional<VideoFrame> frame;
    const Sink sink = [&](const OutputImage& image) {
      frame = VideoFrame::of(format, as_asked(image, options, job_.files));
    };
    // Decoded video has nothing that a survey would remark on.
    if (subject_.scene.file.alpha == Alpha::none) subject_.scene.findings = Findings();
    notes = notes_on_choice(subject_, pipeline);
    append(notes,
           pipeline
               .render(subject_.scene, {with_burn_in(sink, options.burn_in, report_.input, timeline_.frame)},
                       timeline_)
               .notes);
    append(notes, notes_on_sides(*frame, pipeline));
    return *frame;
  }

  void end() {
    reporter_.end_pass();
    report_.read = job_.files.paths();
    reporter_.keep(report_);
  }

  PictureJob job_;
  Destination destination_;
  OutputFiles outputs_;
  Reporter& reporter_;
  std::optional<std::vector<FrameNumber>> cuts_;
  Origin origin_;
  ClipProbe probe_;
  FileReport report_;
  std::optional<ClipReader> reader_;
  std::future<std::optional<ClipFrame>> reading_;
  std::optional<ClipFrame> frame_;
  Subject subject_;
  std::optional<Pipeline> pipeline_;
  Timeline timeline_;
  ScenePeak peak_;
  std::optional<Glance> last_glance_;
  std::optional<FrameNumber> last_frame_;  ///< That is wanted.
};

}  // namespace

void render_clip(PictureJob job, const Destination& destination, const OutputFiles& outputs,
                 Reporter& reporter) {
  const OutputFormat* video = video_format_of(destination.path);
  check_clip_options(job.options, video != nullptr);
  check_time_options(job.options);
  if (video != nullptr) job.options.output = for_video(job.options.output);
  std::ignore = job.target_for(video != nullptr ? *video : output_format_of(destination.path));
  ClipJob clip(std::move(job), destination, outputs, reporter);
  if (video != nullptr) return clip.write_video(*video);
  clip.write_frames(FramePattern::typed(destination.path).value());
}

}  // namespace tonemill
