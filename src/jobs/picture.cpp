#include "jobs/picture.h"

#include <algorithm>
#include <set>

#include "core/digest.h"

namespace tonemill {
namespace {

/// The main picture gets the name given, and another shot.Name.png.
Destination destination_of(const Subject& subject, Destination main) {
  if (subject.part.empty()) return main;
  std::string part = printable(subject.part);
  std::ranges::replace_if(
      part,
      [](char letter) { return std::string_view("/\\:*?\"<>|").find(letter) != std::string_view::npos; },
      '_');
  main.path.replace_extension("." + part + main.path.extension().string());
  main.naming = Naming::guarded;
  return main;
}

void check_destinations(const std::vector<Subject>& subjects, const Destination& main,
                        const OutputFiles& outputs) {
  std::set<Path> taken;
  for (const Subject& subject : subjects) {
    const Destination own = destination_of(subject, main);
    if (!taken.insert(own.path).second) fail("two elements would both be written to {}", own.path.string());
    outputs.check(own.path, own.naming);
  }
}

std::optional<Companion> companion_of(const PictureJob& job, Look look, const Path& main_output) {
  const std::optional<double> peak_nits = job.options.look.peak_nits;
  if (peak_nits) std::ignore = look.aim_at_display(*peak_nits);  // If it cannot be, the main target says so.
  std::optional<Companion> companion = ask_products(&Product::companion, look, job.options.output);
  if (companion && settled(companion->output) == settled(main_output))
    wrong_call("both pictures would be written to {}", main_output.string());
  return companion;
}

std::vector<Target> targets_of(const PictureJob& job, const Path& output,
                               const std::optional<Companion>& companion) {
  std::vector<Target> targets{job.target_for(output_format_of(output))};
  if (!companion) return targets;
  OutputOptions options = job.options.output;
  options.depth.reset();
  targets.push_back(file_target(output_format_of(companion->output), options));
  targets.back().look = companion->look;
  return targets;
}

void render_subject(const PictureJob& job, const Subject& subject, const Destination& destination,
                    const OutputFiles& outputs, FileReport& report) {
  const std::optional<Companion> companion = companion_of(job, subject.chosen.look, destination.path);
  const Pipeline pipeline(subject.chosen.look, subject.scene.description(),
                          targets_of(job, destination.path, companion), job.files);
  if (companion) companion->check_main(pipeline.result().signal);

  std::optional<Provenance> provenance;
  if (destination.is_in_batch) provenance = {Provenance::source_key(job.sources[0]), job.recipe(subject)};
  if (provenance && job.options.batch.resume) {
    const std::optional<Provenance> earlier = outputs.ledger().provenance_of(destination.path);
    if (earlier && earlier->recipe == provenance->recipe) return;
  }

  FileSink picture(outputs, destination.path, destination.naming, job.options.output.depth);
  std::optional<FileSink> second;
  std::vector<Sink> sinks{picture.sink()};
  if (companion) {
    second.emplace(outputs, companion->output, Naming::typed_picture, std::nullopt);
    sinks.push_back(second->sink());
  }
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

}  // namespace

LookOptions PictureJob::look_options() const {
  LookOptions look = options.look;
  look.peak_nits.reset();
  return look;
}

std::vector<Subject> PictureJob::subjects() const {
  return open_subjects(sources, options.input, look_options(), files);
}

Target PictureJob::target_for(const OutputFormat& format) const {
  Target target = file_target(format, options.output);
  target.peak_nits = options.look.peak_nits;
  return target;
}

std::string PictureJob::scene_recipe(const Subject& subject) const {
  const Look& look = subject.chosen.look;
  Digest digest;
  digest.add(TONEMILL_VERSION).add(files.digest()).add(files.session().backend()).add(look.input.describe());
  for (const Step& step : look.steps) {
    digest.add(step.stage->type).add(step.id).add(step.input).add(step.enabled).add(step.args.describe());
    for (const Parameter& parameter : step.args.parameters()) digest.add(step.args.is_given(parameter.name));
  }
  const InputOptions& input = options.input;
  digest.add(input.layer.value_or("")).add(input.input_space.value_or("")).add(input.white_nits.value_or(0));
  digest.add(input.wrap).add(timeline.frame);
  digest.add(join(input.element, "\n")).add(join(options.look.import.corona, "\n"));
  digest.add(options.output.size.value_or("")).add(options.look.peak_nits.value_or(0));
  digest.add_all(timeline.readings).add(timeline.peak_nits.value_or(0));
  return digest.add(timeline.alpha.value_or(AlphaSurvey()).has_coverage).text();
}

std::string PictureJob::recipe(const Subject& subject) const {
  Digest digest;
  const Arguments& output = subject.chosen.look.output;
  digest.add(scene_recipe(subject)).add(output.describe()).add(output.is_given("dither"));
  digest.add(options.output.depth.value_or(0)).add(options.output.no_dither).add(options.output.alpha);
  const AlphaSurvey alpha = timeline.alpha.value_or(AlphaSurvey());
  return digest.add(timeline.alpha.has_value())
      .add(alpha.is_opaque)
      .add(alpha.has_colour)
      .add(alpha.widespread_level)
      .text();
}

Notes notes_on_choice(const Subject& subject, const Pipeline& pipeline) {
  const ImageFile& file = subject.scene.file;
  Notes notes{{Note::Kind::choice,
               {fmt::format("{}{}{}{}, look {}", file.layer.empty() ? "" : "layer " + file.layer + ", ",
                            pipeline.scene().signal->describe(), file.is_tagged ? "" : " (untagged)",
                            file.wraps ? ", a panorama" : "", subject.chosen.name)}}};
  append(notes, subject.chosen.notes);
  return notes;
}

FileReport render_picture(const PictureJob& job, const Destination& destination, const OutputFiles& outputs) {
  std::ignore = job.target_for(output_format_of(destination.path));  // A wrong call need not wait for a file.
  FileReport report{.input = job.sources.at(0), .output = destination.path};
  const OutputFiles own_outputs = outputs.beside(job.files);
  std::vector<Subject> subjects = job.subjects();
  if (subjects.size() > 1 && job.options.output.sdr) wrong_option({"sdr"}, "it goes with one element");
  check_destinations(subjects, destination, own_outputs);
  for (Subject& each : subjects) {
    const Subject subject = std::move(each);  // So that each one's buffers are freed before the next.
    render_subject(job, subject, destination_of(subject, destination), own_outputs, report);
  }
  if (report.written.empty()) report.status = FileReport::Status::skipped;
  report.read = job.files.paths();
  return report;
}

}  // namespace tonemill
