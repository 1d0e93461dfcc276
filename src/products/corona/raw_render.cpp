#include "products/corona/raw_render.h"

#include "products/corona/picture.h"
#include "products/corona/settings.h"

namespace tonemill {

Notes write_raw_render(const Names& paths, const Names& weights, const ImportOptions& options,
                       const Path& output, const InputFiles& files, const OutputFiles& outputs) {
  const ImageFile first = open_image(files.admit(paths[0]));
  for (const std::string& path : paths) open_image(files.admit(path));  // For its checks.
  const CoronaSettings settings = CoronaSettings::gather(&first, {}, options, files);
  ExportedConf changed;
  if (!options.corona.empty()) {
    Conf base = settings.conf;
    drop_flat_properties(base);  // A header's stack wins over them, so it must hold their values.
    changed = export_corona(import_corona(settings.conf, settings.search).look, base);
  }
  const std::unique_ptr<AtomicFile> file = outputs.beside(files).create(output, Naming::guarded);
  write_merged_exr(*file, paths, render_weights(paths, weights), changed.conf.attributes());
  outputs.commit(*file, Naming::guarded);
  return notes_of(Note::Kind::look, changed.notes);
}

}  // namespace tonemill
