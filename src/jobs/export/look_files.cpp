#include "jobs/export/look_files.h"

#include "engine/output_files.h"
#include "engine/pipeline.h"
#include "look/look_file.h"

namespace tonemill {
namespace {

constexpr const char* look_extension = ".toml";

/// So that none of them is written over, even one that cannot be read.
void admit_files_of(const Look& look, const InputFiles& files) {
  for (const std::string& path : look.files()) files.admit(path);
}

const Product& product_that_writes(const std::string& extension) {
  Names extensions{look_extension};
  for (const Product& product : products()) {
    if (product.export_look == nullptr) continue;
    if (product.export_extension == extension) return product;
    extensions.push_back(product.export_extension);
  }
  wrong_call("a look is exported as a {}", join(extensions, " or a "));
}

}  // namespace

Notes import_to_file(const ImportJob& job) {
  if (job.output.has_extension() && lower_case(job.output.extension().string()) != look_extension)
    wrong_call("cannot write {}: the look is written as a {}", job.output.string(), look_extension);
  const InputFiles files;
  ChosenLook imported = import_settings(job.paths, job.options, files);
  for (Step& step : imported.look.steps) step.origin = {};
  // A look that cannot run is not written.
  const Pipeline checked(imported.look, SceneDescription::of_any_size(), {Target()}, files);
  OutputFiles(files, job.overwrite)
      .write_text(job.output, look_as_text(imported.look, job.output.parent_path()));
  return imported.notes;
}

Notes export_look(const ExportJob& job, const InputFiles& files) {
  const ChosenLook chosen = choose_look(job.look, files);
  admit_files_of(chosen.look, files);
  const OutputFiles outputs(files, job.overwrite);
  const std::string extension = lower_case(job.output.extension().string());
  if (extension == look_extension) {
    if (job.base) files.admit(*job.base);
    outputs.write_text(job.output, look_as_text(chosen.look, job.output.parent_path()));
    return chosen.notes;
  }
  const ExportedLook exported = product_that_writes(extension).export_look(chosen, job.base, files);
  const bool is_in_place = job.base && settled(*job.base) == settled(job.output);
  outputs.write_text(job.output, exported.text, is_in_place ? Naming::in_place : Naming::guarded);
  return exported.notes;
}

}  // namespace tonemill
