#include "jobs/delivery.h"

#include "jobs/burn_in.h"

namespace tonemill {
namespace {

std::optional<Companion> companion_of(const PictureJob& job, Look look, const Path& main_output) {
  const std::optional<double> peak_nits = job.options.look.peak_nits;
  if (peak_nits) std::ignore = look.aim_at_display(*peak_nits);  // If it cannot be, the main target says so.
  std::optional<Companion> companion = ask_products(&Product::companion, look, job.options.output);
  if (companion && settled(companion->output) == settled(main_output))
    wrong_call("both pictures would be written to {}", main_output.string());
  return companion;
}

OutputOptions companion_options(const OutputOptions& main) {
  return {.size = main.size,
          .no_dither = main.no_dither,
          .alpha = main.alpha,
          .background = main.background,
          .keep_location = main.keep_location};
}

bool works_pixel_by_pixel(const Subject& subject, Target target, const InputFiles& files) {
  target.pointwise = Pointwise();
  try {
    const Pipeline trial(subject.chosen.look, subject.scene.description(), {target}, files);
    return true;
  } catch (const Error&) {  // Any other fault is told when it renders.
    return false;
  }
}

/// Where the picture lies in its source's display window, if it goes from an EXR to an EXR and still has a
/// place there. The scene becomes the data window, overscan and all, unless the look needs the frame.
std::optional<std::array<std::int64_t, 2>> keep_windows(const PictureJob& job, const OutputFormat& format,
                                                        Subject& subject) {
  ImageFile& file = subject.scene.file;
  const RenderOptions& options = job.options;
  if (format.extension != ".exr" || !file.metadata.exr ||
      with_settings_of_look(options.input, job.sources[0], options.look, job.files).crop ||
      options.input.samples || options.output.size)
    return std::nullopt;
  const std::array place{file.data_x, file.data_y};
  const bool fills_the_frame =
      place == std::array<std::int64_t, 2>{0, 0} && file.stored->extent == file.display;
  if (fills_the_frame || !works_pixel_by_pixel(subject, job.target_for(format), job.files)) return {{0, 0}};
  file.display = file.stored->extent;
  file.data_x = file.data_y = 0;
  return place;
}

/// The two pictures of a file with a gain map.
struct Renditions {
  Target sdr;
  Target gain;
  double peak_nits;
};

/// None if the picture is SDR.
std::optional<Renditions> renditions_of(const Subject& subject, const Target& asked,
                                        const InputFiles& files) {
  const auto result_for = [&](const Target& target) {
    return Pipeline(subject.chosen.look, subject.scene.description(), {target}, files).result().signal;
  };
  Target gain = asked;
  gain.sdr_signal.reset();
  gain.form = Target::Form::encoded;
  const Signal hdr = result_for(gain);
  if (!hdr.is_absolute()) return std::nullopt;

  Target sdr = gain;
  sdr.peak_nits.reset();
  sdr.look = subject.chosen.look;
  sdr.look->aim_at_sdr();
  if (result_for(sdr).is_absolute()) {  // It has no tone mapper with an SDR form.
    for (const char* stage : {"linear", "primaries to=rec709", "bt2390 measure_peak=true"})
      sdr.look->add_from_text(stage, {});
  }
  sdr.form = asked.form;
  sdr.sdr_signal = asked.sdr_signal;
  gain.form = Target::Form::gain;
  return Renditions{sdr, gain, hdr.peak_nits};
}

}  // namespace

bool is_up_to_date(const PictureJob& job, const Destination& destination, const Provenance& provenance,
                   Ledger& ledger) {
  const std::optional<Provenance> earlier =
      job.options.batch.resume ? ledger.provenance_of(destination.path) : std::nullopt;
  return earlier && earlier->recipe == provenance.recipe;
}

void deliver(const PictureJob& job, Subject& shared, const Destination& destination,
             const OutputFiles& outputs, FileReport& report) {
  Subject subject = shared;
  const OutputFormat& format = output_format_of(destination.path);
  const OutputOptions& options = job.options.output;
  const auto place = keep_windows(job, format, subject);
  std::vector<Target> targets{job.target_for(format)};
  const std::optional<Renditions> renditions =
      format.takes_gain_map ? renditions_of(subject, targets[0], job.files) : std::nullopt;
  if (renditions) targets[0] = renditions->sdr;

  const std::optional<Companion> companion = companion_of(job, subject.chosen.look, destination.path);
  if (companion) {
    targets.push_back(file_target(output_format_of(companion->output), companion_options(options)));
    targets.back().look = companion->look;
  }
  const Pipeline pipeline(subject.chosen.look, subject.scene.description(), targets, job.files);
  if (companion) companion->check_main(pipeline.result().signal);

  std::optional<Provenance> provenance;
  if (destination.is_in_batch) provenance = {Provenance::source_key(job.sources[0]), job.recipe(subject)};
  if (provenance && is_up_to_date(job, destination, *provenance, outputs.ledger())) return;

  if (Source& stored = shared.scene.file.stored;
      !job.options.further_outputs.empty() && !stored->is_in_memory())
    subject.scene.file.stored = stored = source_of(stored->read_all());
  FileSink picture(outputs, destination.path, destination.naming, options);
  if (renditions) {
    // Apart from the SDR picture, which is then the plain file's to the last code.
    if (!subject.scene.file.stored->is_in_memory()) subject.scene.file = subject.scene.file.in_memory();
    const Pipeline both(subject.chosen.look, subject.scene.description(), {renditions->sdr, renditions->gain},
                        job.files);
    Timeline timeline = job.timeline;
    both.render(subject.scene, {[](const OutputImage&) {}, picture.gain_map_sink(renditions->peak_nits)},
                timeline);
  }
  const Sink placed = [&](OutputImage image) {
    if (image.extent == subject.scene.file.display) image.encoding.place = place;
    picture.sink()(image);
  };
  std::vector<Sink> sinks{with_burn_in(placed, options.burn_in, job.sources[0], job.frame_number())};
  std::optional<FileSink> second;
  if (companion)
    sinks.push_back(
        second.emplace(outputs, companion->output, Naming::typed_picture, companion_options(options)).sink());
  Timeline timeline = job.timeline;
  const Rendered rendered = pipeline.render(subject.scene, sinks, timeline);
  picture.commit(provenance);
  if (second) second->commit();

  append(report.notes, notes_on_choice(subject, pipeline));
  append(report.notes, rendered.notes);
  if (const PlannedResult& result = rendered.results[0]; !result.depth_bits && !result.signal.is_linear())
    report.notes.push_back(
        {Note::Kind::output,
         {fmt::format("the file holds {} values, not linear light", result.signal.encoding_name())}});
  report.written.push_back(destination.path);
  if (!companion) return;
  append(report.notes, companion->notes);
  report.written.push_back(companion->output);
}

}  // namespace tonemill
