#include "jobs/picture.h"

#include <algorithm>
#include <set>

#include "core/digest.h"
#include "engine/remarks.h"
#include "formats/video/writer.h"
#include "jobs/delivery.h"
#include "jobs/sequence/frame_numbers.h"
#include "stages/keys.h"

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

/// One of a job's outputs.
struct Order {
  PictureJob job;
  Destination destination;
};

std::vector<Order> orders_of(const PictureJob& job, const Destination& first) {
  std::vector<Order> orders{{job, first}};
  for (std::size_t i = 0; i < job.options.further_outputs.size(); ++i) {
    const FurtherOutput& further = job.options.further_outputs[i];
    Order& order =
        orders.emplace_back(Order{job, first.further.empty() ? Destination{further.name} : first.further[i]});
    order.job.options.output = further.options;
    order.job.options.look.peak_nits = further.peak_nits;
  }
  return orders;
}

void check_destinations(const std::vector<Subject>& subjects, const std::vector<Order>& orders,
                        const OutputFiles& outputs) {
  std::set<Path> taken;
  for (const Order& order : orders) {
    for (const Subject& subject : subjects) {
      const Destination own = destination_of(subject, order.destination);
      if (!taken.insert(settled(own.path)).second)
        fail("two {} would both be written to {}", orders.size() > 1 ? "pictures" : "elements",
             own.path.string());
      outputs.check(own.path, own.naming);
    }
  }
}

}  // namespace

std::optional<FrameNumber> PictureJob::frame_number() const {
  if (frame || sources.empty() || !has_image_extension(sources[0])) return frame;
  const std::optional<FramePattern> pattern = FramePattern::of_file(sources[0]);
  return pattern ? pattern->number_in(sources[0]) : std::nullopt;
}

LookOptions PictureJob::look_options() const {
  LookOptions look = options.look;
  look.peak_nits.reset();
  if (!look.frame) look.frame = frame_number();
  return look;
}

std::vector<Subject> PictureJob::subjects() const {
  std::vector<Subject> all = open_subjects(sources, options.input, look_options(), files);
  for (auto& [scene, chosen, part] : all) {
    if (const std::optional<FrameNumber> number = scene.file.frame_in_clip())
      chosen.look = chosen.look.at_frame(static_cast<double>(*number));
  }
  return all;
}

Target PictureJob::target_for(const OutputFormat& format) const {
  Target target = file_target(format, options.output, files);
  target.peak_nits = options.look.peak_nits;
  if (target.peak_nits && target.sdr_signal && target.holds_codes() && !format.takes_gain_map)
    wrong_option({"output_space"}, "it is for SDR",
                 {{"for HDR in other primaries, use", {"set", "output.primaries=p3-d65"}}});
  // Every frame of a video has the same planes.
  if (codec_keeps_alpha(options.output.codec) && !target.background) target.alpha_room = AlphaRoom::always;
  return target;
}

std::string PictureJob::scene_recipe(const Subject& subject) const {
  const Look look = subject.chosen.look.with_day_applied();
  Digest digest;
  digest.add(TONEMILL_VERSION).add(files.digest()).add(files.session().backend()).add(look.input.describe());
  for (const Step& step : look.steps) {
    digest.add(step.stage->type).add(step.id).add(step.input).add(step.enabled).add(step.args.describe());
    for (const Parameter& parameter : step.args.parameters()) digest.add(step.args.is_given(parameter.name));
    for (const auto& [name, keys] : step.day) digest.add(name).add(keys_as_typed(keys));
  }
  const InputOptions input = with_settings_of_look(options.input, sources.at(0), options.look, files);
  digest.add(input.layer.value_or("")).add(input.input_space.value_or("")).add(input.white_nits.value_or(0));
  digest.add(input.wrap).add(input.crop.value_or("")).add(input.at.value_or(0)).add(timeline.frame);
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
  const OutputOptions& asked = options.output;
  digest.add(asked.quality.value_or(0)).add(asked.codec.value_or("")).add(asked.output_space.value_or(""));
  digest.add(asked.background.value_or("")).add(asked.dpi.value_or(0)).add(join(asked.burn_in));
  digest.add(asked.keep_layers).add(asked.keep_location);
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
               {fmt::format("{}{}{}{}{}, look {}", file.layer.empty() ? "" : "layer " + file.layer + ", ",
                            pipeline.scene().signal->describe(), file.is_tagged ? "" : " (untagged)",
                            file.gain_map ? ", with a gain map" : "", file.wraps ? ", a panorama" : "",
                            subject.chosen.name)}}};
  if (file.clip && file.clip->at_seconds == 0.0)
    notes.push_back(
        {Note::Kind::choice, {"this is the clip's first frame", {{"choose another with", {"at"}}}}});
  append(notes, file.notes);
  append(notes, subject.chosen.notes);
  return notes;
}

FileReport render_picture(const PictureJob& job, const Destination& destination, const OutputFiles& outputs) {
  const std::vector<Order> orders = orders_of(job, destination);
  for (const Order& order : orders)  // A wrong call need not wait for a file.
    std::ignore = order.job.target_for(output_format_of(order.destination.path));
  FileReport report{.input = job.sources.at(0), .output = destination.path};
  const OutputFiles own_outputs = outputs.beside(job.files);
  std::vector<Subject> subjects = job.subjects();
  if (subjects.size() > 1 && job.options.output.sdr) wrong_option({"sdr"}, "it goes with one element");
  check_destinations(subjects, orders, own_outputs);
  for (Subject& each : subjects) {
    Subject subject = std::move(each);  // So that each one's buffers are freed before the next.
    for (const Order& order : orders)
      deliver(order.job, subject, destination_of(subject, order.destination), own_outputs, report);
  }
  if (report.written.empty()) report.status = FileReport::Status::skipped;
  report.notes = without_repeats(report.notes);
  report.read = job.files.paths();
  return report;
}

}  // namespace tonemill
