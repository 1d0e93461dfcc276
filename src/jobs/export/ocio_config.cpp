#include "jobs/export/ocio_config.h"

#include "backends/shader/language.h"
#include "colour/primaries.h"
#include "engine/output_files.h"
#include "formats/lut/ocio_config.h"
#include "graph/evaluate.h"

namespace tonemill {
namespace {

OcioMatrix matrix_from_rec709(const Primaries& to) {
  OcioMatrix matrix{};
  matrix[15] = 1;
  for (std::size_t column = 0; column < 3; ++column) {
    const auto one = [&](std::size_t c) { return c == column ? 1.0 : 0.0; };
    const Triple colour = evaluate(convert_primaries(rgb(one(0), one(1), one(2)), rec709, to));
    for (std::size_t row = 0; row < 3; ++row) matrix[4 * row + column] = colour[row];
  }
  return matrix;
}

/// Without $ or %, which in a config would name a variable.
std::string name_of_look(const BakeJob& job) {
  return shader::tamed(Path(job.look.look.value_or(job.output.string())).stem().string(), "-", '_');
}

}  // namespace

Path table_of_view(const BakeJob& job, bool is_hdr) {
  return job.output.parent_path() /
         fmt::format("tonemill-{}.{}.clf", name_of_look(job), is_hdr ? "hdr" : "sdr");
}

Notes bake_ocio_config(const BakeJob& job, const InputFiles& files) {
  if (job.shaper || job.shaper_primaries) wrong_option({"shaper"}, "a view takes linear light");
  const ChosenLook chosen = choose_look(job.look, files);
  Look sdr = chosen.look;
  if (sdr.display_peak_nits()) sdr.aim_at_sdr();
  sdr.output.unset("primaries");
  std::vector<Look> looks{sdr};
  Look hdr = chosen.look;
  if (hdr.display_peak_nits() || hdr.aim_at_display(Signal().peak_nits)) {
    hdr.output.set("encoding", name_of(Transfer::pq));
    hdr.output.unset("primaries");
    looks.push_back(hdr);
  }

  OcioViews views{.name = "Tonemill " + name_of_look(job),
                  .to_aces = matrix_from_rec709(aces2065),
                  .to_acescg = matrix_from_rec709(acescg),
                  .to_rec2020 = matrix_from_rec709(rec2020)};
  for (const Look& look : looks) {
    const bool is_hdr = !views.tables.empty();
    views.tables.push_back({is_hdr, table_of_view(job, is_hdr).filename().string(),
                            matrix_from_rec709(input_signal(look).primaries)});
  }
  const OcioConfigText config =
      ocio_config_with(views, job.base ? std::optional(files.admit(*job.base)) : std::nullopt);
  const OutputFiles outputs(files, job.overwrite);
  for (const Path& path : files_of_bake(job)) outputs.check(path, Naming::guarded);

  Notes notes;
  for (std::size_t i = 0; i < looks.size(); ++i) {
    BakeJob table{{.given = given(looks[i])},
                  "clf",
                  job.output.parent_path() / views.tables[i].file,
                  job.size.value_or(65),
                  "log",
                  job.max_error,
                  {},
                  job.pointwise,
                  job.overwrite};
    table.most_size = 127;  // Blender inverts a view, which adds two entries, and aborts past 129.
    for (const Note& note : bake(table, files)) {
      if (note.kind != Note::Kind::output || note.message.text.starts_with("error in") ||
          note.message.text.starts_with(table.output.string()))
        notes.push_back(note);
    }
  }
  outputs.write_text(job.output, config.text);
  append(notes,
         notes_of(Note::Kind::output, {fmt::format("{}: the view '{}', for {}", job.output.string(),
                                                   views.name, join(config.displays, " and ")),
                                       "load it: keep its tables beside it, set the environment variable "
                                       "OCIO to its whole path, start the program, and choose that view"}));
  return notes;
}

}  // namespace tonemill
