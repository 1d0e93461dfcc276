#include "products/fromsoft/strips.h"

#include <algorithm>

#include "core/fail.h"
#include "core/samples.h"
#include "engine/output_files.h"
#include "formats/dds.h"
#include "formats/fromsoft/dcx.h"
#include "formats/fromsoft/strip_file.h"
#include "formats/fromsoft/tpf.h"

namespace tonemill {
namespace {

Image strip_named(const std::vector<Texture>& textures, const std::string& name) {
  const Names names = names_of(textures);
  for (const Texture& texture : textures) {
    if (lower_case(texture.name) == lower_case(name)) return texture.strip();
  }
  const std::optional<int> id = lut_id_of("cgrading" + name);
  if (!id) fail("there is no texture '{}'; {}", name, suggest(name, names));
  if (std::ranges::count(names, id, lut_id_of) > 1)
    fail("more than one strip is LUT {}; give a whole name from {}", *id, join(names));
  return textures[find_strip(names, *id, "")].strip();
}

}  // namespace

void export_or_replace_strip(const StripJob& job) {
  const InputFiles files;
  const OutputFiles outputs(files, job.overwrite);
  files.admit(job.package);
  const Origin origin{job.package};
  std::string package = origin.blame([&] { return read_game_file(job.package); });
  Image strip = origin.blame([&] { return strip_named(parse_tpf(package), job.strip); });
  strip.channel_count = 3;
  const std::string extension = lower_case(job.output.extension().string());
  if (!job.replacement) {
    if (extension != ".png")
      wrong_call({"to put one into a package, add", {"replace"}}, "a strip is written as a .png");
    return outputs.write_picture(job.output, Naming::typed_picture, strip, {.transfer = Transfer::srgb}, 8);
  }
  if (extension != ".tpf" && extension != ".dcx") wrong_call("a package is written as a .tpf or a .tpf.dcx");
  if (strip.owner)
    fail("{}: the strip's texels are in a packed format, which cannot be written", job.package);
  // The view lies in the package's own bytes, so every header and offset stays as it was.
  copy_pixels(read_lone_strip(files.admit(*job.replacement)), strip);
  const std::unique_ptr<AtomicFile> file = outputs.create(job.output, Naming::guarded);
  file->write(extension == ".dcx" ? wrap_dcx(package) : package);
  outputs.commit(*file, Naming::guarded);
}

}  // namespace tonemill
