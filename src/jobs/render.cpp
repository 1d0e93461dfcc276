#include "jobs/render.h"

#include <algorithm>

#include "jobs/corona_picture.h"
#include "jobs/corona_settings.h"
#include "jobs/file_render.h"

namespace tonemill {
namespace {

/// An HDR look, followed by what the Xbox driver makes of its picture.
Look companion_of(Look look, const std::optional<std::string>& table) {
  look.add("linear");
  look.add("primaries").args.set("to", std::string("rec2020"));
  Step& driver = look.add("xbox.driver");
  if (table) driver.args.set("file", *table);
  look.output = Arguments(output_parameters());
  return look;
}

/// A 10-bit DDS does not say whether it is HDR10, but the Xbox looks are for nothing else.
void settle_ten_bit_dds(ImageFile& image, ChosenLook& chosen) {
  if (image.is_tagged || image.format != "DDS R10G10B10A2_UNORM") return;
  const auto is_driver = [](const Step& step) { return step.stage->type == "xbox.driver"; };
  if (chosen.name == "xbox" || std::ranges::any_of(chosen.look.steps, is_driver)) {
    image.signal = {.primaries = rec2020, .transfer = Transfer::pq};
  } else {
    chosen.notes.emplace_back("if this is an HDR10 frame, add --input-space pq");
  }
}

/// The beauty, or a lone element, gets the name given. Others get shot.Name.png.
std::vector<Path> element_outputs(const Path& output, const std::vector<Element>& elements) {
  std::vector<Path> paths;
  for (const Element& element : elements) {
    std::string name = printable(element.name);
    std::ranges::replace_if(
        name,
        [](char letter) { return std::string_view("/\\:*?\"<>|").find(letter) != std::string_view::npos; },
        '_');
    const Path own = Path(output).replace_extension("." + name + output.extension().string());
    paths.push_back(element.is_beauty || elements.size() == 1 ? output : own);
    if (std::ranges::count(paths, paths.back()) > 1)
      fail("two elements would both be written to {}", own.string());
  }
  return paths;
}

std::vector<Subject> element_subjects(const RenderJob& job, const ImageFile& file) {
  const std::vector<Element> elements =
      choose_elements(file, job.elements.empty() ? Names{job.input.layer.value_or("BEAUTY")} : job.elements);
  if (job.sdr_output && elements.size() > 1) wrong_call("--sdr goes with one element");
  const std::vector<Path> outputs = element_outputs(job.output, elements);
  const std::vector<RenderWeight> weights = render_weights(job.inputs, job.weights);
  const ChosenLook chosen = choose_look(job.look, &file);
  const Conf conf = chosen.corona.value_or(CoronaSettings::gather(&file, {}, job.look.import).conf);
  ChosenLook raw{{}, "none, as this element is raw", chosen.files};
  raw.look.output.set("encoding", std::string("gamma"))
      .set("gamma", chosen.look.output["gamma"])
      .set("dither", std::string("none"));

  std::vector<Subject> subjects;
  for (std::size_t i = 0; i < elements.size(); ++i) {
    // A look that the user names is wanted on the one layer that they name.
    const bool is_mapped =
        elements[i].is_tone_mapped || (job.elements.empty() && job.look.names_a_look() && !chosen.corona);
    subjects.push_back({open_element(job.inputs, weights, elements[i], conf, job.input),
                        is_mapped ? chosen : raw, outputs[i]});
  }
  return subjects;
}

}  // namespace

Names Subject::notes() const {
  Names notes{fmt::format("{}: {}, look {}", image.path.string(), describe_input(image), chosen.name)};
  notes.insert(notes.end(), chosen.notes.begin(), chosen.notes.end());
  return notes;
}

PlanInput plan_input(const RenderJob& job, const ImageFile& image, Alpha alpha) {
  const int sample_images = job.inputs_are_samples ? static_cast<int>(job.inputs.size()) : 1;
  return {image.display, image.signal, alpha, sample_images, {}, job.size};
}

Names render_subject(const RenderJob& job, const Subject& subject) {
  const auto& [image, chosen, output] = subject;
  Names notes = subject.notes();
  Names inputs = chosen.files;
  for (const Names& more : {job.inputs, job.other_inputs, {job.sdr_table.value_or("")}})
    inputs.insert(inputs.end(), more.begin(), more.end());
  protect_inputs(output, inputs);

  const RenderedFile picture = render_file(job, image, chosen.look, output, job.depth_bits);
  std::ranges::copy(picture.notes, std::back_inserter(notes));
  if (job.sdr_output) {
    if (picture.signal.transfer != Transfer::pq)
      wrong_call("--sdr goes beside an HDR10 picture; add --peak-nits, or --set output.encoding=pq");
    if (weakly_canonical(absolute(Path(*job.sdr_output))) == weakly_canonical(absolute(output)))
      wrong_call("--sdr and -o name the same file");
    protect_inputs(*job.sdr_output, inputs);
    render_file(job, image, companion_of(chosen.look, job.sdr_table), *job.sdr_output, {}).file->commit();
    if (!job.sdr_table)
      notes.emplace_back(
          "in the SDR picture, Reinhard stands in for the Xbox driver's unpublished tone mapper");
  }
  picture.file->commit();
  return notes;
}

AlphaPolicy alpha_policy_named(std::string_view name) {
  return static_cast<AlphaPolicy>(index_of_option("--alpha", name, {"auto", "keep", "flatten"}));
}

std::vector<Subject> subjects_of(const RenderJob& job) {
  if (job.inputs.size() != 1 && !job.inputs_are_samples && job.weights.empty()) {
    wrong_call("render takes one image, or with --samples one image for each sample of a pixel");
  }
  if (job.sdr_table && !job.sdr_output) wrong_call("--sdr-lut goes with --sdr");
  if (job.input.layer && !job.elements.empty()) wrong_call("give either --layer or --element");
  if (!job.inputs_are_samples && (!job.elements.empty() || is_corona_file(job.inputs[0]))) {
    return element_subjects(job, open_input(job.inputs[0], {.space = job.input.space}));
  }
  ImageFile image =
      job.inputs_are_samples ? open_samples(job.inputs, job.input) : open_input(job.inputs[0], job.input);
  ChosenLook chosen = choose_look(job.look, &image);
  settle_ten_bit_dds(image, chosen);
  return {{image, chosen, job.output}};
}

Names render(const RenderJob& job) {
  Names notes;
  for (Subject& subject : subjects_of(job))  // Moved, so that each one's buffers are freed before the next.
    std::ranges::copy(render_subject(job, Subject(std::move(subject))), std::back_inserter(notes));
  return notes;
}

}  // namespace tonemill
