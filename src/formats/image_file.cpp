#include "formats/image_file.h"

#include <fmt/format.h>

#include <algorithm>

#include "core/fail.h"
#include "core/parallel.h"
#include "core/samples.h"
#include "formats/dds.h"
#include "formats/exr/exr.h"
#include "formats/jpeg.h"
#include "formats/png/png_file.h"
#include "formats/tiff_file.h"

namespace tonemill {
namespace {

ImageFile open_by_content(const Path& path, const std::optional<std::string>& layer) {
  const std::string start = read_start(path, 16);
  if (start.empty()) fail("the file is empty");
  if (start.starts_with(exr_signature)) return open_exr(path, layer);
  const bool is_png = start.starts_with(png_signature);
  if (!is_png && !start.starts_with(dds_signature))
    fail("unsupported format: this is not OpenEXR, PNG or DDS");
  if (layer) fail("there is no layer '{}': only OpenEXR files have layers", *layer);
  return is_png ? read_png(path) : read_dds(path);
}

}  // namespace

ImageFile open_image(const Path& path, const std::optional<std::string>& layer) {
  ImageFile image = Origin{path.string()}.blame([&] { return open_by_content(path, layer); });
  image.path = path;
  return image;
}

void OutputImage::stream_interleaved(Sample sample, const std::function<void(const Image&)>& write) const {
  stream_bands(extent.height, band_rows, [&](int y, int count) -> InOrder {
    const Image band = Image::interleaved({extent.width, count}, channel_count, sample);
    render(y, band);
    return [band, &write] {
      for (int row = 0; row < band.extent.height; ++row) write(band.rows(row, 1));
    };
  });
}

void write_image(const Path& path, const Image& image, const Signal& signal, int depth_bits) {
  AtomicFile file(path);
  write_image(file, output_format_of(path), image, signal, depth_bits);
  file.commit();
}

void write_image(AtomicFile& file, const OutputFormat& format, const Image& image, const Signal& signal,
                 int depth_bits) {
  format.write(file, {.extent = image.extent,
                      .channel_count = image.channel_count,
                      .depth_bits = depth_bits,
                      .signal = signal,
                      .render = [&](int y, const Image& into) {
                        copy_pixels(image.rows(y, into.extent.height), into);
                      }});
}

std::optional<int> OutputFormat::checked_depth(std::optional<int> bits) const {
  if (!bits) return usual_bits;
  if (std::ranges::count(depths_bits, *bits) == 0)
    wrong_call("a {} file's depth is one of {}, not {}", extension, fmt::join(depths_bits, ", "), *bits);
  return bits;
}

const OutputFormat& output_format_of(const Path& path) {
  static const std::vector<OutputFormat> formats{{".png", write_png, {8, 10, 16}},
                                                 {".jpg", write_jpeg, {8}, 8, 32, 8},
                                                 {".jpeg", write_jpeg, {8}, 8, 32, 8},
                                                 {".tif", write_tiff, {8, 16, 32}, 16},
                                                 {".tiff", write_tiff, {8, 16, 32}, 16},
                                                 {".exr", write_exr, {16, 32}, 32, 16},
                                                 {".dds", write_dds, {8, 10, 16, 32}, 10, 16, 10}};
  Names extensions;
  for (const OutputFormat& format : formats) {
    if (format.extension == lower_case(path.extension().string())) return format;
    extensions.push_back(format.extension);
  }
  wrong_call("cannot write {}: unsupported format; end the name in {}", path.string(),
             "one of " + join(extensions));
}

}  // namespace tonemill
