#include "formats/jpeg/codec.h"

#include <algorithm>
#include <cmath>
#include <csetjmp>
#include <cstdio>

// It needs <cstdio> first.
#include <jpeglib.h>
// And this needs that.
#include <jerror.h>

#include "core/fail.h"

namespace tonemill::jpeg {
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

struct Decoder {
  explicit Decoder(std::string_view bytes) {
    codec.err = &errors;
    errors.guard([&] {
      jpeg_create_decompress(&codec);
      jpeg_mem_src(&codec, reinterpret_cast<const JOCTET*>(bytes.data()), bytes.size());
      for (const int marker : {JPEG_APP0 + 1, JPEG_APP0 + 2}) jpeg_save_markers(&codec, marker, 0xFFFF);
      jpeg_read_header(&codec, TRUE);
    });
  }

  JpegErrors errors;
  jpeg_decompress_struct codec{};
  std::unique_ptr<jpeg_decompress_struct, decltype(&jpeg_destroy_decompress)> owner{&codec,
                                                                                    jpeg_destroy_decompress};
};

/// Has the library write into a string that grows.
struct StringDestination : jpeg_destination_mgr {
  StringDestination() : jpeg_destination_mgr() {
    init_destination = [](j_compress_ptr codec) { grow(codec); };
    empty_output_buffer = grow;
    term_destination = [](j_compress_ptr codec) {
      auto& self = *static_cast<StringDestination*>(codec->dest);
      self.bytes.resize(self.bytes.size() - self.free_in_buffer);
    };
  }

  static boolean grow(j_compress_ptr codec) {
    auto& self = *static_cast<StringDestination*>(codec->dest);
    self.free_in_buffer = std::size_t{1} << 18;
    self.bytes.resize(self.bytes.size() + self.free_in_buffer);
    self.next_output_byte = reinterpret_cast<JOCTET*>(&self.bytes[self.bytes.size() - self.free_in_buffer]);
    return TRUE;
  }

  std::string bytes;
};

}  // namespace

std::string_view Header::data_of(const SegmentKind& kind) const {
  for (const auto& [application, data] : segments) {
    if (application == kind.application && data.starts_with(kind.mark))
      return std::string_view(data).substr(kind.mark.size());
  }
  return {};
}

Header read_header(std::string_view bytes) {
  Decoder decoder(bytes);
  jpeg_decompress_struct& codec = decoder.codec;
  Header header;
  for (jpeg_saved_marker_ptr marker = codec.marker_list; marker != nullptr; marker = marker->next)
    header.segments.emplace_back(marker->marker - JPEG_APP0,
                                 std::string(marker->data, marker->data + marker->data_length));
  JOCTET* profile = nullptr;
  unsigned size = 0;
  decoder.errors.guard([&] { jpeg_read_icc_profile(&codec, &profile, &size); });
  header.profile.assign(profile, profile + size);
  std::free(profile);
  if (codec.X_density == 0 || codec.Y_density == 0) return header;
  header.pixel_aspect = 1.0 * codec.Y_density / codec.X_density;
  if (codec.density_unit != 0)
    header.pixels_per_inch = codec.X_density * (codec.density_unit == 2 ? 2.54 : 1);
  return header;
}

Image decode(std::string_view bytes) {
  Decoder decoder(bytes);
  jpeg_decompress_struct& codec = decoder.codec;
  if (codec.out_color_space != JCS_RGB && codec.out_color_space != JCS_GRAYSCALE)
    fail("unsupported JPEG colours: CMYK; save it as RGB");
  const Extent extent = checked_extent(codec.image_width, codec.image_height);
  constexpr std::size_t most_pixels_per_byte = 512;  // A block of 64 takes at least a bit.
  if (std::size_t{1} * extent.width * extent.height > most_pixels_per_byte * bytes.size())
    fail("the file is truncated: {} bytes cannot hold {} x {} pixels", bytes.size(), extent.width,
         extent.height);
  Image pixels = Image::interleaved(extent, codec.num_components, Sample::u8);
  decoder.errors.guard([&] {
    jpeg_start_decompress(&codec);
    for (int y = 0; y < pixels.extent.height; ++y) {
      auto* line = pixels.channels[0].at<JSAMPLE>(0, y);
      jpeg_read_scanlines(&codec, &line, 1);
    }
  });
  return pixels;
}

std::string encode(const OutputImage& image, int quality, const std::vector<Segment>& segments,
                   const std::string& profile) {
  JpegErrors errors;
  StringDestination destination;
  jpeg_compress_struct codec{};
  codec.err = &errors;
  const std::unique_ptr<jpeg_compress_struct, decltype(&jpeg_destroy_compress)> owner(&codec,
                                                                                      jpeg_destroy_compress);
  errors.guard([&] {
    jpeg_create_compress(&codec);
    codec.dest = &destination;
    codec.image_width = image.extent.width;
    codec.image_height = image.extent.height;
    codec.input_components = 3;
    codec.in_color_space = JCS_RGB;
    jpeg_set_defaults(&codec);
    jpeg_set_quality(&codec, quality, TRUE);
    constexpr int full_chroma_quality = 85;
    if (quality >= full_chroma_quality)
      codec.comp_info[0].h_samp_factor = codec.comp_info[0].v_samp_factor = 1;
    codec.density_unit = image.metadata.pixels_per_inch ? 1 : 0;
    codec.X_density = codec.Y_density =
        std::lround(std::clamp(image.metadata.pixels_per_inch.value_or(1), 1.0, 65535.0));
    jpeg_start_compress(&codec, TRUE);
  });
  for (const Segment& segment : segments) {
    const std::string whole = std::string(segment.kind.mark) + segment.data;
    if (segment.data.empty() || whole.size() > max_segment_bytes) continue;
    errors.guard([&] {
      jpeg_write_marker(&codec, JPEG_APP0 + segment.kind.application,
                        reinterpret_cast<const JOCTET*>(whole.data()), whole.size());
    });
  }
  if (!profile.empty())
    errors.guard([&] {
      jpeg_write_icc_profile(&codec, reinterpret_cast<const JOCTET*>(profile.data()), profile.size());
    });
  image.stream_interleaved(Sample::u8, [&](const Image& row) {
    auto* line = row.channels[0].at<JSAMPLE>(0, 0);
    errors.guard([&] { jpeg_write_scanlines(&codec, &line, 1); });
  });
  errors.guard([&] { jpeg_finish_compress(&codec); });
  return std::move(destination.bytes);
}

}  // namespace tonemill::jpeg
