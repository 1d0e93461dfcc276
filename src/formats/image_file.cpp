#include "formats/image_file.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "core/fail.h"
#include "core/parallel.h"
#include "core/samples.h"
#include "formats/avif_file.h"
#include "formats/cicp.h"
#include "formats/dds.h"
#include "formats/exr/exr.h"
#include "formats/heic.h"
#include "formats/jpeg/jpeg_file.h"
#include "formats/jpeg_xl.h"
#include "formats/jpeg_xr.h"
#include "formats/pfm.h"
#include "formats/png/png_file.h"
#include "formats/radiance.h"
#include "formats/tiff/tiff_file.h"
#include "formats/video/reader.h"
#include "formats/webp.h"

namespace tonemill {
namespace {

using namespace std::string_view_literals;

using Layer = std::optional<std::string>;

constexpr const char* video_name = "video";

struct InputFormat {
  std::string name;
  std::string_view extensions;
  std::function<bool(std::string_view start)> is_its_start;
  ImageFile (*read)(const Path& path, const Layer& layer);
};

template <ImageFile (*Parse)(std::string_view)>
ImageFile read_whole(const Path& path, const Layer& /*layer*/) {
  return Parse(read_file(path, max_image_file_mib));
}

template <ImageFile (*Read)(const Path&)>
ImageFile read_by_path(const Path& path, const Layer& /*layer*/) {
  return Read(path);
}

auto signed_with(const std::vector<std::string_view>& signatures, std::size_t offset = 0) {
  return [=](std::string_view start) {
    start.remove_prefix(std::min(offset, start.size()));
    return std::ranges::any_of(signatures,
                               [&](std::string_view signature) { return start.starts_with(signature); });
  };
}

/// Among those of an ISO base media file's first box.
auto branded(std::string_view brands) {
  return [=](std::string_view start) {
    if (!signed_with({"ftyp"}, 4)(start)) return false;
    const std::string_view box = start.substr(0, static_cast<std::uint8_t>(start[3]));
    return std::ranges::any_of(
        words(brands), [&](std::string_view brand) { return box.find(brand) != std::string_view::npos; });
  };
}

bool starts_as_video(std::string_view start) {
  return (signed_with({"ftyp"}, 4)(start) && !branded("crx")(start)) || signed_with({"AVI "}, 8)(start) ||
         signed_with({"\x1A\x45\xDF\xA3", "YUV4MPEG2", "\x06\x0E\x2B\x34"})(start);
}

const std::vector<InputFormat>& input_formats() {
  static const std::vector<InputFormat> formats{
      {"OpenEXR", ".exr .cxr .sxr", signed_with({exr_signature}), open_exr},
      {"Radiance", ".hdr .pic .rgbe", signed_with({"#?"}), read_whole<parse_radiance>},
      {"PFM", ".pfm", signed_with({"PF\n", "Pf\n", "PF\r", "Pf\r", "PF ", "Pf "}), read_whole<parse_pfm>},
      {"TIFF", ".tif .tiff", signed_with({"II*\0"sv, "MM\0*"sv, "II+\0"sv, "MM\0+"sv}),
       read_by_path<read_tiff>},
      {"DDS", ".dds", signed_with({dds_signature}), read_dds},
      {"PNG", ".png", signed_with({png_signature}), read_by_path<read_png>},
      {"AVIF", ".avif", branded("avif avis"), read_whole<parse_avif>},
      {"HEIC", ".heic .heif .hif", branded("heic heix heim heis hevx mif1"), read_whole<parse_heic>},
      {"JPEG XR", ".jxr .wdp .hdp", signed_with({"II\xBC"}), read_whole<parse_jpeg_xr>},
      {"JPEG XL", ".jxl", signed_with({"\xFF\x0A", "\0\0\0\x0CJXL "sv}), read_whole<parse_jpeg_xl>},
      {"WebP", ".webp", signed_with({"WEBPVP8"}, 8), read_whole<parse_webp>},
      {"JPEG", ".jpg .jpeg", signed_with({"\xFF\xD8\xFF"}), read_whole<parse_jpeg>},
      {video_name, video_extensions, starts_as_video,
       [](const Path& path, const Layer&) { return frame_of_clip(path, 0); }}};
  return formats;
}

const InputFormat* format_starting(const std::string& start) {
  const auto found = std::ranges::find_if(
      input_formats(), [&](const InputFormat& format) { return format.is_its_start(start); });
  return found != input_formats().end() ? &*found : nullptr;
}

bool ends_in_one_of(const Path& path, std::string_view extensions) {
  return std::ranges::count(words(extensions), lower_case(path.extension().string())) > 0;
}

constexpr std::size_t signature_bytes = 64;
constexpr std::string_view raw_extensions = ".dng .cr2 .cr3 .nef .arw .raf .orf .rw2 .pef";

ImageFile open_by_content(const Path& path, const Layer& layer) {
  std::error_code missing;
  if (is_other(path, missing)) fail("this is a pipe or a device, not a file");
  const std::string start = read_start(path, signature_bytes);
  if (start.empty()) fail("the file is empty");
  const InputFormat* format = format_starting(start);
  if (ends_in_one_of(path, raw_extensions) && (format == nullptr || format->name == "TIFF"))
    refuse_camera_raw(upper_case(path.extension().string().substr(1)));
  if (format == nullptr && is_video_file(path)) format = &input_formats().back();
  if (format != nullptr) {
    ImageFile image = format->read(path, layer);
    if (layer && image.layers.empty()) fail("there is no layer '{}': the file has no layers", *layer);
    return image;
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

void ImageFile::tag_with_profile(std::string_view bytes) {
  tag([&] { return profile.emplace(std::string(bytes)).signal; });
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

std::optional<std::int64_t> ImageFile::frame_in_clip() const {
  if (!clip || !clip->at_seconds) return std::nullopt;
  return 1 + std::llround(*clip->at_seconds * frames_per_second.value_or(0));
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

bool has_image_extension(const Path& path) {
  return image_format_of_name(path).value_or(video_name) != video_name;
}

Names layer_names_of(const Path& path) {
  if (!ends_in_one_of(path, ".exr .cxr .dds")) return {};
  try {
    return open_image(path).layers;
  } catch (const Error& error) {  // Any other fault is told when it is opened.
    return error.message().choices;
  }
}

bool is_video_file(const Path& path) {
  std::error_code missing;
  if (has_image_extension(path) || !is_regular_file(path, missing)) return false;
  return image_format_of_content(path).value_or(image_format_of_name(path).value_or("")) == video_name;
}

bool looks_like_image(const Path& path) {
  constexpr std::string_view unread =
      ".bmp .gif .tga .psd .psb .dpx .cin .jp2 .j2k .ppm .pgm .pnm .ktx .ktx2 .vrimg";
  return has_image_extension(path) || ends_in_one_of(path, unread) || ends_in_one_of(path, raw_extensions) ||
         image_format_of_content(path).value_or(video_name) != video_name;
}

ImageFile open_image(const Path& path, const std::optional<std::string>& layer) {
  ImageFile image = Origin{path.string()}.blame([&] { return open_by_content(path, layer); });
  image.path = path;
  return image;
}

std::string OutputImage::icc_profile() const {
  return own_profile.empty() ? IccProfile::bytes_for(signal) : own_profile;
}

bool OutputImage::needs_profile() const { return !own_profile.empty() || !cicp_of(signal); }

Image OutputImage::render_interleaved(Sample sample) const {
  Image pixels = Image::interleaved(extent, channel_count, sample);
  for_each_band(extent.height, band_rows, [&](int y, int count) { render(y, pixels.rows(y, count)); });
  return pixels;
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
  const auto jpeg = [](const char* extension) -> OutputFormat {
    return {.extension = extension,
            .write = write_jpeg,
            .depths_bits = {8},
            .usual_bits = 8,
            .bits_without_alpha = 8,
            .has_quality = true,
            .takes_gain_map = true};
  };
  static const std::vector<OutputFormat> formats{
      {".png", write_png, {8, 10, 16}},
      jpeg(".jpg"),
      jpeg(".jpeg"),
      {".tif", write_tiff, {8, 16, 32}, 16},
      {".tiff", write_tiff, {8, 16, 32}, 16},
      {.extension = ".exr",
       .write = write_exr,
       .depths_bits = {16, 32},
       .usual_bits = 32,
       .float_bits = 16,
       .has_quality = true,
       .honours_pixel_aspect = true,
       .codecs = exr_codec_names()},
      {.extension = ".avif",
       .write = write_avif,
       .depths_bits = {8, 10},
       .usual_bits = 10,
       .has_quality = true},
      {.extension = ".jxl", .write = write_jpeg_xl, .depths_bits = {8, 16}, .has_quality = true},
      {.extension = ".webp", .write = write_webp, .depths_bits = {8}, .usual_bits = 8, .has_quality = true},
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
