#include "formats/image_file.h"

#include <fmt/format.h>

#include <fmt/ranges.h>

#include <algorithm>

#include "core/fail.h"
#include "core/parallel.h"
#include "core/samples.h"
#include "formats/avif_file.h"
#include "formats/dds.h"
#include "formats/exr/exr.h"
#include "formats/jpeg.h"
#include "formats/jpeg_xr.h"
#include "formats/pfm.h"
#include "formats/png/png_file.h"
#include "formats/radiance.h"
#include "formats/tiff/tiff_file.h"

namespace tonemill {
namespace {

using namespace std::string_view_literals;

struct InputFormat {
  std::string name;
  std::string_view extensions;
  std::vector<std::string_view> signatures;
  ImageFile (*read)(const Path& path);
  std::size_t signature_offset = 0;
};

template <ImageFile (*Parse)(std::string_view)>
ImageFile read_whole(const Path& path) {
  return Parse(read_file(path, max_image_file_mib));
}

const std::vector<InputFormat>& input_formats() {
  static const std::vector<InputFormat> formats{
      {"OpenEXR", ".exr .cxr .sxr", {exr_signature}, [](const Path& path) { return open_exr(path, {}); }},
      {"Radiance", ".hdr .pic .rgbe", {"#?"}, read_whole<parse_radiance>},
      {"PFM", ".pfm", {"PF\n", "Pf\n", "PF\r", "Pf\r", "PF ", "Pf "}, read_whole<parse_pfm>},
      {"TIFF", ".tif .tiff", {"II*\0"sv, "MM\0*"sv, "II+\0"sv, "MM\0+"sv}, read_tiff},
      {"DDS", ".dds", {dds_signature}, read_dds},
      {"PNG", ".png", {png_signature}, read_png},
      {"AVIF", ".avif", {"ftypavif", "ftypavis", "ftypmif1"}, read_whole<parse_avif>, 4},
      {"JPEG XR", ".jxr .wdp .hdp", {"II\xBC"}, read_whole<parse_jpeg_xr>},
      {"JPEG", ".jpg .jpeg", {"\xFF\xD8\xFF"}, read_whole<parse_jpeg>}};
  return formats;
}

ImageFile open_by_content(const Path& path, const std::optional<std::string>& layer) {
  const std::string start = read_start(path, 16);
  if (start.empty()) fail("the file is empty");
  if (layer && start.starts_with(exr_signature)) return open_exr(path, layer);
  Names names;
  for (const InputFormat& format : input_formats()) {
    names.push_back(format.name);
    const auto is_here = [&](std::string_view signature) {
      return start.find(signature) == format.signature_offset;
    };
    if (std::ranges::none_of(format.signatures, is_here)) continue;
    if (layer) fail("there is no layer '{}': only OpenEXR files have layers", *layer);
    return format.read(path);
  }
  fail("unsupported format: this is none of {}", join(names));
}

}  // namespace

void ImageFile::tag(const std::function<std::optional<Signal>()>& read) {
  try {
    const std::optional<Signal> tagged = read();
    is_tagged = tagged.has_value();
    signal = tagged.value_or(signal);
  } catch (const Error& error) {
    unusable_tag = error.what();
  }
}

ImageFile image_file_of(std::string format, Image pixels, const Signal& untagged) {
  const bool is_grey = pixels.channel_count < 3;
  if (is_grey) {
    pixels.channels = {pixels.channels[0], pixels.channels[0], pixels.channels[0], pixels.channels[1]};
    pixels.channel_count += 2;
  }
  return {.format = std::move(format),
          .channels = is_grey ? Names{"Y"} : Names{"R", "G", "B"},
          .signal = untagged,
          .alpha = pixels.channel_count > alpha_channel ? Alpha::straight : Alpha::none,
          .stored = source_of(pixels),
          .display = pixels.extent};
}

bool has_image_extension(const Path& path) {
  return std::ranges::any_of(input_formats(), [&](const InputFormat& format) {
    return std::ranges::count(words(format.extensions), lower_case(path.extension().string())) > 0;
  });
}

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
                                                 {".avif", write_avif, {8, 10}, 10},
                                                 {".pfm", write_pfm, {32}, 32, 32, 32, false},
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
