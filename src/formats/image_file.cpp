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

const InputFormat* format_starting(const std::string& start) {
  const auto found = std::ranges::find_if(input_formats(), [&](const InputFormat& format) {
    return std::ranges::any_of(format.signatures, [&](std::string_view signature) {
      return start.find(signature) == format.signature_offset;
    });
  });
  return found != input_formats().end() ? &*found : nullptr;
}

bool ends_in_one_of(const Path& path, std::string_view extensions) {
  return std::ranges::count(words(extensions), lower_case(path.extension().string())) > 0;
}

constexpr std::size_t signature_bytes = 16;

ImageFile open_by_content(const Path& path, const std::optional<std::string>& layer) {
  std::error_code missing;
  if (is_other(path, missing)) fail("this is a pipe or a device, not a file");
  const std::string start = read_start(path, signature_bytes);
  if (start.empty()) fail("the file is empty");
  if (layer && start.starts_with(exr_signature)) return open_exr(path, layer);
  if (const InputFormat* format = format_starting(start)) {
    if (layer) fail("there is no layer '{}': only OpenEXR files have layers", *layer);
    return format->read(path);
  }
  Names names;
  for (const InputFormat& format : input_formats()) names.push_back(format.name);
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

std::optional<int> ImageFile::code_bits() const {
  if (packed_code_bits || stored->sample > Sample::u16) return packed_code_bits;
  return 8 * size_of(stored->sample);
}

ImageFile ImageFile::in_memory() const {
  ImageFile whole = *this;
  whole.stored = source_of(picture()->read_all());
  whole.data_x = whole.data_y = 0;
  return whole;
}

std::optional<std::string> image_format_of_name(const Path& path) {
  for (const InputFormat& format : input_formats()) {
    if (ends_in_one_of(path, format.extensions)) return format.name;
  }
  return std::nullopt;
}

std::optional<std::string> image_format_of_content(const Path& path) {
  try {
    const InputFormat* format = format_starting(read_start(path, signature_bytes));
    return format != nullptr ? std::optional(format->name) : std::nullopt;
  } catch (const Error&) {  // What cannot be read is of no format that we know.
    return std::nullopt;
  }
}

bool has_image_extension(const Path& path) { return image_format_of_name(path).has_value(); }

bool looks_like_image(const Path& path) {
  constexpr std::string_view unread =
      ".jxl .heic .heif .hif .webp .bmp .gif .tga .psd .psb .dpx .cin .jp2 .j2k .ppm .pgm .pnm .ktx .ktx2 "
      ".vrimg .dng .cr2 .cr3 .nef .arw .raf .orf .rw2";
  return has_image_extension(path) || ends_in_one_of(path, unread) || image_format_of_content(path);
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
  static const std::vector<OutputFormat> formats{
      {".png", write_png, {8, 10, 16}},
      {".jpg", write_jpeg, {8}, 8, 32, 8},
      {".jpeg", write_jpeg, {8}, 8, 32, 8},
      {".tif", write_tiff, {8, 16, 32}, 16},
      {".tiff", write_tiff, {8, 16, 32}, 16},
      {".exr", write_exr, {16, 32}, 32, 16},
      {".avif", write_avif, {8, 10}, 10, 32, 0, ColourTags::code_points},
      {".pfm", write_pfm, {32}, 32, 32, 32, ColourTags::none},
      {".dds", write_dds, {8, 10, 16, 32}, 10, 16, 10, ColourTags::code_points}};
  Names extensions;
  for (const OutputFormat& format : formats) {
    if (format.extension == lower_case(path.extension().string())) return format;
    extensions.push_back(format.extension);
  }
  wrong_call("cannot write {}: unsupported format; end the name in {}", path.string(),
             "one of " + join(extensions));
}

}  // namespace tonemill
