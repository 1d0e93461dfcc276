#include "jobs/batch/journal.h"

#include <fstream>

#include "core/digest.h"

namespace tonemill {
namespace {

Path journal_beside(const Path& output) { return output.parent_path() / ".tonemill-done"; }

std::string journal_entry(const Path& output, const std::string& recipe) {
  return Digest().add(recipe).add(file_stamp(output)).text();
}

}  // namespace

std::string recipe_of(const RenderJob& job, const ChosenLook& chosen) {
  const Look& look = chosen.look;
  Digest digest;
  digest.add(TONEMILL_VERSION).add(look.input.describe()).add(look.output.describe());
  for (const Step& step : look.steps)
    digest.add(step.stage->type).add(step.id).add(step.input).add(step.enabled).add(step.args.describe());
  for (const Names& files : {job.inputs, chosen.files, job.look.import.corona}) {
    for (const std::string& file : files) digest.add(file_stamp(file));
  }
  digest.add(join(job.look.import.corona, "\n")).add(join(job.elements, "\n")).add(job.look.backend);
  digest.add(job.input.layer.value_or("")).add(job.input.space.value_or(""));
  digest.add(job.depth_bits.value_or(0)).add(job.dither).add(job.alpha).add_all(job.readings);
  if (job.size)
    digest.add(job.size->width.value_or(0)).add(job.size->height.value_or(0)).add(job.size->scale);
  return digest.text();
}

Journal::Journal(const std::vector<Path>& outputs) {
  std::set<Path> journals;
  for (const Path& output : outputs) journals.insert(journal_beside(output));
  for (const Path& journal : journals) {
    std::ifstream file(journal);
    for (std::string line; std::getline(file, line);) entries_.insert(line);
  }
}

bool Journal::has(const Path& output, const std::string& recipe) const {
  return entries_.contains(journal_entry(output, recipe));
}

void Journal::record(const Path& output, const std::string& recipe) {
  std::ofstream(journal_beside(output), std::ios::app) << journal_entry(output, recipe) + "\n";
}

}  // namespace tonemill
