#include "formats/jpeg.h"

#include <algorithm>
#include <csetjmp>
#include <cstdio>

// It needs <cstdio> first.
#include <jpeglib.h>

#include "core/fail.h"
#include "formats/icc.h"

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
  }

  template <class Calls>
  void guard(const Calls& calls) {
    if (setjmp(escape) == 0) return calls();
    fail("JPEG: {}", message.data());
  }

  std::jmp_buf escape{};
  std::array<char, JMSG_LENGTH_MAX> message{};
};

}  // namespace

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
