#include "formats/jpeg.h"

#include <algorithm>
#include <csetjmp>
#include <cstdio>

// It needs <cstdio> first.
#include <jpeglib.h>
// And this needs that.
#include <jerror.h>

#include "core/fail.h"
#include "formats/byte_reader.h"
#include "formats/icc.h"
#include "formats/orientation.h"

namespace tonemill {
namespace {

/// libjpeg leaves by longjmp, so what runs under `guard` must create nothing that has a destructor.
struct JpegErrors : jpeg_error_mgr {
  JpegErrors() : jpeg_error_mgr() {
    jpeg_std_error(this);
    error_exit = [](j_common_ptr codec) {
      auto& self = *static_cast<JpegErrors*>(codec->err);
      self.format_message(codec, self.message.data());
      std::longjmp(self.escape, 1);
    };
    emit_message = [](j_common_ptr codec, int) {  // The library would fill what is missing with grey.
      if (codec->err->msg_code == JWRN_JPEG_EOF || codec->err->msg_code == JWRN_HIT_MARKER)
        codec->err->error_exit(codec);
    };
  }

  template <class Calls>
  void guard(const Calls& calls) {
    if (setjmp(escape) == 0) return calls();
    fail("JPEG: {}", message.data());
  }

  std::jmp_buf escape{};
  std::array<char, JMSG_LENGTH_MAX> message{};
};

Orientation exif_orientation(const jpeg_decompress_struct& codec) {
  constexpr std::string_view mark("Exif\0\0", 6);
  constexpr std::uint16_t orientation_tag = 0x112;
  for (jpeg_saved_marker_ptr marker = codec.marker_list; marker != nullptr; marker = marker->next) {
    const std::string_view data(reinterpret_cast<const char*>(marker->data), marker->data_length);
    if (!data.starts_with(mark)) continue;
    const std::string_view tiff = data.substr(mark.size());
    const ByteReader exif(tiff, "", tiff.starts_with("II") ? std::endian::little : std::endian::big);
    try {
      ByteReader entries = exif.at(exif.at(4, "").u32(), "");
      for (int count = entries.read<std::uint16_t>(); count > 0; --count, entries.take(12)) {
        if (ByteReader(entries).read<std::uint16_t>() == orientation_tag)
          return Orientation::of_code(exif.at(entries.position() + 8, "").read<std::uint16_t>());
      }
    } catch (const Error&) {  // Viewers show a picture with damaged Exif as it is stored.
    }
  }
  return {};
}

/// By the XMP that cameras and stitchers write. A part of a sphere has another shape.
bool is_photo_sphere(const jpeg_decompress_struct& codec) {
  for (jpeg_saved_marker_ptr marker = codec.marker_list; marker != nullptr; marker = marker->next) {
    const std::string_view data(reinterpret_cast<const char*>(marker->data), marker->data_length);
    if (data.find("equirectangular", data.find("GPano:ProjectionType")) != std::string_view::npos)
      return codec.image_width == 2 * codec.image_height;
  }
  return false;
}

}  // namespace

ImageFile parse_jpeg(std::string_view bytes) {
  JpegErrors errors;
  jpeg_decompress_struct codec{};
  codec.err = &errors;
  const std::unique_ptr<jpeg_decompress_struct, decltype(&jpeg_destroy_decompress)> owner(
      &codec, jpeg_destroy_decompress);
  JOCTET* profile = nullptr;
  unsigned profile_size = 0;
  errors.guard([&] {
    jpeg_create_decompress(&codec);
    jpeg_mem_src(&codec, reinterpret_cast<const JOCTET*>(bytes.data()), bytes.size());
    for (const int marker : {JPEG_APP0 + 1, JPEG_APP0 + 2}) jpeg_save_markers(&codec, marker, 0xFFFF);
    jpeg_read_header(&codec, TRUE);
    jpeg_read_icc_profile(&codec, &profile, &profile_size);
  });
  const std::unique_ptr<JOCTET, decltype(&std::free)> profile_owner(profile, std::free);
  if (codec.out_color_space != JCS_RGB && codec.out_color_space != JCS_GRAYSCALE)
    fail("unsupported JPEG colours: CMYK; save it as RGB");
  const Extent extent = checked_extent(codec.image_width, codec.image_height);
  constexpr std::size_t most_pixels_per_byte = 512;  // A block of 64 takes at least a bit.
  if (std::size_t{1} * extent.width * extent.height > most_pixels_per_byte * bytes.size())
    fail("the file is truncated: {} bytes cannot hold {} x {} pixels", bytes.size(), extent.width,
         extent.height);
  const Image pixels = Image::interleaved(extent, codec.num_components, Sample::u8);
  errors.guard([&] {
    jpeg_start_decompress(&codec);
    for (int y = 0; y < pixels.extent.height; ++y) {
      auto* line = pixels.channels[0].at<JSAMPLE>(0, y);
      jpeg_read_scanlines(&codec, &line, 1);
    }
  });
  ImageFile file =
      image_file_of("JPEG", exif_orientation(codec).upright(pixels), {.transfer = Transfer::srgb});
  file.wraps = is_photo_sphere(codec);
  if (profile != nullptr) file.tag([&] { return signal_of_icc_profile({profile, profile_size}); });
  if (codec.X_density > 0 && codec.Y_density > 0) file.pixel_aspect = 1.0 * codec.Y_density / codec.X_density;
  return file;
}

void write_jpeg(AtomicFile& file, const OutputImage& image) {
  const std::string profile = icc_profile_of(image.signal);
  JpegErrors errors;
  jpeg_compress_struct codec{};
  codec.err = &errors;
  const std::unique_ptr<jpeg_compress_struct, decltype(&jpeg_destroy_compress)> owner(&codec,
                                                                                      jpeg_destroy_compress);
  errors.guard([&] {
    jpeg_create_compress(&codec);
    jpeg_stdio_dest(&codec, file.stream());
    codec.image_width = image.extent.width;
    codec.image_height = image.extent.height;
    codec.input_components = 3;
    codec.in_color_space = JCS_RGB;
    jpeg_set_defaults(&codec);
    jpeg_set_quality(&codec, 95, TRUE);
    codec.comp_info[0].h_samp_factor = codec.comp_info[0].v_samp_factor = 1;
    codec.X_density = 1000;
    codec.Y_density = static_cast<UINT16>(std::min(1000 * image.pixel_aspect, 65535.0));
    jpeg_start_compress(&codec, TRUE);
    jpeg_write_icc_profile(&codec, reinterpret_cast<const JOCTET*>(profile.data()), profile.size());
  });
  image.stream_interleaved(Sample::u8, [&](const Image& row) {
    auto* line = row.channels[0].at<JSAMPLE>(0, 0);
    errors.guard([&] { jpeg_write_scanlines(&codec, &line, 1); });
  });
  errors.guard([&] { jpeg_finish_compress(&codec); });
}

}  // namespace tonemill
