#include "formats/image_file.h"

#include "core/fail.h"
#include "formats/exr/exr.h"
#include "formats/png/png_file.h"

namespace tonemill {
namespace {

ImageFile open_by_content(const Path& path, const std::optional<std::string>& layer) {
  const std::string start = read_start(path, 16);
  if (start.empty()) fail("the file is empty");
  if (start.starts_with(exr_signature)) return open_exr(path, layer);
  if (!start.starts_with(png_signature)) fail("unsupported format: this is neither OpenEXR nor PNG");
  if (layer) fail("there is no layer '{}': only OpenEXR files have layers", *layer);
  return read_png(path);
}

}  // namespace

ImageFile open_image(const Path& path, const std::optional<std::string>& layer) {
  return Origin{path.string()}.blame([&] { return open_by_content(path, layer); });
}

const OutputFormat& output_format_of(const Path& path) {
  static const std::vector<OutputFormat> formats{{".png", false, write_png}, {".exr", true, write_exr}};
  Names extensions;
  for (const OutputFormat& format : formats) {
    if (format.extension == lower_case(path.extension().string())) return format;
    extensions.push_back(format.extension);
  }
  wrong_call("cannot write {}: unsupported format; end the name in {}", path.string(),
             join(extensions, " or "));
}

}  // namespace tonemill
