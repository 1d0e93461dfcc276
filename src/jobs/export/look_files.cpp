#include "jobs/export/look_files.h"

#include "engine/output_files.h"
#include "engine/pipeline.h"
#include "look/look_file.h"

namespace tonemill {
namespace {

constexpr const char* look_extension = ".toml";

/// So that none of them is written over, even one that cannot be read.
void admit_all(const Names& paths, const InputFiles& files) {
  for (const std::string& path : paths) files.admit(path);
}

const Product& product_that_writes(const std::string& extension) {
  Names extensions{look_extension};
  for (const Product& product : products()) {
    if (std::ranges::count(product.export_extensions, extension) > 0) return product;
    append(extensions, product.export_extensions);
  }
  wrong_call("a look is exported as a {}", join(extensions, " or a "));
}

}  // namespace

Notes import_to_file(const ImportJob& job) {
  if (job.output.has_extension() && lower_case(job.output.extension().string()) != look_extension)
    wrong_call("cannot write {}: the look is written as a {}", job.output.string(), look_extension);
  const InputFiles files;
  ChosenLook imported = import_settings(job.paths, job.options, files);
  if (job.element) imported.look.input.set("layer", *job.element);
  for (Step& step : imported.look.steps) step.origin = {};
  // A look that cannot run is not written.
  const Pipeline checked(imported.look, SceneDescription::of_any_size(), {Target()}, files);
  OutputFiles(files, job.overwrite)
      .write_text(job.output, look_as_text(imported.look, job.output.parent_path()));
  return imported.notes;
}

Notes export_look(const ExportJob& job, const InputFiles& files) {
  const OutputFiles outputs(files, job.overwrite);
  const std::string extension = lower_case(job.output.extension().string());
  if (extension == look_extension) {
    const ChosenLook chosen = choose_look(job.look, files);
    admit_all(chosen.look.files(), files);
    if (job.base) files.admit(*job.base);
    outputs.write_text(job.output, look_as_text(chosen.look, job.output.parent_path()));
    return chosen.notes;
  }
  const Product& product = product_that_writes(extension);
  const ExportedLook exported = product.export_look(job.look, job.base, job.output, files);
  admit_all(exported.look_files, files);
  const Naming naming =
      job.base && settled(*job.base) == settled(job.output) ? Naming::in_place : Naming::guarded;
  if (exported.is_text) {
    outputs.write_text(job.output, exported.bytes, naming);
    return exported.notes;
  }
  const std::unique_ptr<AtomicFile> file = outputs.create(job.output, naming);
  file->write(exported.bytes);
  outputs.commit(*file, naming);
  return exported.notes;
}

}  // namespace tonemill
