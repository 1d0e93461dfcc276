#include "formats/jpeg_xl.h"

#include <jxl/decode_cxx.h>
#include <jxl/encode_cxx.h>
#include <jxl/thread_parallel_runner_cxx.h>
#include <jxl/version.h>

#include <cmath>

#include "core/fail.h"
#include "core/parallel.h"
#include "formats/cicp.h"

// Before 0.9 these calls took a format that they did not use.
#if JPEGXL_MAJOR_VERSION == 0 && JPEGXL_MINOR_VERSION < 9
#define JXL_DECODER(decoder) decoder, nullptr
#else
#define JXL_DECODER(decoder) decoder
#endif

namespace tonemill {
namespace {

JxlThreadParallelRunnerPtr jxl_threads() {
  return JxlThreadParallelRunnerMake(nullptr, thread_count() > 1 ? thread_count() : 0);
}

JxlPixelFormat jxl_format_of(const Image& pixels) {
  const Sample sample = pixels.channels[0].sample;
  const JxlDataType codes = sample == Sample::u8 ? JXL_TYPE_UINT8 : JXL_TYPE_UINT16;
  return {static_cast<std::uint32_t>(pixels.channel_count), sample == Sample::f32 ? JXL_TYPE_FLOAT : codes,
          JXL_NATIVE_ENDIAN, 0};
}

std::size_t bytes_in(const Image& pixels) {
  return pixels.channels[0].row_stride_bytes * pixels.extent.height;
}

/// Its named curves have H.273's numbers.
Signal signal_of_jxl(const JxlColorEncoding& colours) {
  Signal signal{.transfer = Transfer::gamma};
  if (colours.transfer_function == JXL_TRANSFER_FUNCTION_GAMMA) {
    signal.gamma = std::round(1e4 / std::clamp(colours.gamma, 0.2, 5.0)) / 1e4;
  } else if (colours.transfer_function == JXL_TRANSFER_FUNCTION_DCI) {
    signal.gamma = 2.6;
  } else {
    signal = signal_of({1, colours.transfer_function});
  }
  const auto xy = [](const double* point) { return Chromaticity{point[0], point[1]}; };
  if (colours.color_space == JXL_COLOR_SPACE_RGB) {
    signal.primaries = Primaries{xy(colours.primaries_red_xy), xy(colours.primaries_green_xy),
                                 xy(colours.primaries_blue_xy), xy(colours.white_point_xy)}
                           .snapped();
  }
  return signal;
}

JxlColorEncoding jxl_colours_of(const Signal& signal) {
  const std::optional<Cicp> cicp = cicp_of(signal);
  const auto& [r, g, b, w] = signal.primaries;
  JxlColorEncoding colours{JXL_COLOR_SPACE_RGB,
                           w.matches(d65) ? JXL_WHITE_POINT_D65 : JXL_WHITE_POINT_CUSTOM,
                           {w.x, w.y},
                           JXL_PRIMARIES_CUSTOM,
                           {r.x, r.y},
                           {g.x, g.y},
                           {b.x, b.y},
                           JXL_TRANSFER_FUNCTION_GAMMA,
                           1 / signal.nominal_gamma(),
                           JXL_RENDERING_INTENT_RELATIVE};
  if (signal.primaries.matches(rec709)) colours.primaries = JXL_PRIMARIES_SRGB;
  if (signal.primaries.matches(rec2020)) colours.primaries = JXL_PRIMARIES_2100;
  if (signal.primaries.matches(p3_d65)) colours.primaries = JXL_PRIMARIES_P3;
  if (signal.transfer != Transfer::gamma && signal.transfer != Transfer::bt1886) {
    const std::optional<Cicp> curve = cicp ? cicp : cicp_of({.transfer = signal.transfer});
    if (!curve) fail("a JPEG XL file cannot be tagged as {}; write an EXR", signal.describe());
    colours.transfer_function = static_cast<JxlTransferFunction>(curve->transfer);
  }
  return colours;
}

class JxlReader {
 public:
  ImageFile read(std::string_view bytes) {
    check(JxlDecoderSetParallelRunner(decoder(), JxlThreadParallelRunner, threads_.get()));
    check(JxlDecoderSubscribeEvents(
        decoder(), JXL_DEC_BASIC_INFO | JXL_DEC_COLOR_ENCODING | JXL_DEC_FULL_IMAGE | JXL_DEC_BOX));
    JxlDecoderSetDecompressBoxes(decoder(), JXL_TRUE);
    check(JxlDecoderSetInput(decoder(), reinterpret_cast<const std::uint8_t*>(bytes.data()), bytes.size()));
    while (take(JxlDecoderProcessInput(decoder()))) continue;
    end_box();
    return described();
  }

 private:
  [[nodiscard]] JxlDecoder* decoder() const { return decoder_.get(); }

  static void check(JxlDecoderStatus status) {
    if (status != JXL_DEC_SUCCESS) fail("the file is truncated or damaged: the JPEG XL decoder gave up");
  }

  /// False once the picture is whole, and nothing more is wanted.
  bool take(JxlDecoderStatus event) {
    switch (event) {
    case JXL_DEC_BASIC_INFO:
      check(JxlDecoderGetBasicInfo(decoder(), &info_));
      checked_extent(info_.xsize, info_.ysize);
      return true;
    case JXL_DEC_COLOR_ENCODING: read_colours(); return true;
    case JXL_DEC_NEED_IMAGE_OUT_BUFFER: give_pixels(); return true;
    case JXL_DEC_FULL_IMAGE: is_whole_ = true; return !info_.have_animation;
    case JXL_DEC_BOX: start_box(); return true;
    case JXL_DEC_BOX_NEED_MORE_OUTPUT:
      JxlDecoderReleaseBoxBuffer(decoder());
      std::exchange(box_, nullptr)->clear();
      return true;
    default: check(is_whole_ ? JXL_DEC_SUCCESS : JXL_DEC_ERROR); return false;
    }
  }

  void read_colours() {
    constexpr auto of_pixels = JXL_COLOR_PROFILE_TARGET_DATA;
    if (JxlDecoderGetColorAsEncodedProfile(JXL_DECODER(decoder()), of_pixels, &colours_) == JXL_DEC_SUCCESS)
      return;
    std::size_t size = 0;
    check(JxlDecoderGetICCProfileSize(JXL_DECODER(decoder()), of_pixels, &size));
    profile_.resize(size);
    check(JxlDecoderGetColorAsICCProfile(JXL_DECODER(decoder()), of_pixels,
                                         reinterpret_cast<std::uint8_t*>(profile_.data()), size));
  }

  /// A lossy picture with an ICC profile comes out in sRGB's primaries, which its colours may lie outside.
  [[nodiscard]] bool has_lost_its_profile() const {
    return !info_.uses_original_profile &&
           JxlDecoderGetColorAsEncodedProfile(JXL_DECODER(decoder()), JXL_COLOR_PROFILE_TARGET_ORIGINAL,
                                              nullptr) != JXL_DEC_SUCCESS;
  }

  void give_pixels() {
    const bool needs_floats =
        info_.exponent_bits_per_sample > 0 || info_.bits_per_sample > 16 || has_lost_its_profile();
    const Sample codes = info_.bits_per_sample > 8 ? Sample::u16 : Sample::u8;
    pixels_ = Image::interleaved(checked_extent(info_.xsize, info_.ysize),
                                 static_cast<int>(info_.num_color_channels) + (info_.alpha_bits > 0 ? 1 : 0),
                                 needs_floats ? Sample::f32 : codes);
    const JxlPixelFormat format = jxl_format_of(pixels_);
    check(JxlDecoderSetImageOutBuffer(decoder(), &format, pixels_.channels[0].data, bytes_in(pixels_)));
  }

  void start_box() {
    constexpr std::size_t most_bytes = std::size_t{1} << 20;
    end_box();
    std::string type(4, 0);
    if (JxlDecoderGetBoxType(decoder(), type.data(), JXL_TRUE) != JXL_DEC_SUCCESS ||
        (type != "Exif" && type != "xml "))
      return;
    box_ = type == "Exif" ? &exif_ : &xmp_;
    box_->resize(most_bytes);
    check(JxlDecoderSetBoxBuffer(decoder(), reinterpret_cast<std::uint8_t*>(box_->data()), box_->size()));
  }

  void end_box() {
    if (box_ != nullptr) box_->resize(box_->size() - JxlDecoderReleaseBoxBuffer(decoder()));
    box_ = nullptr;
  }

  [[nodiscard]] ImageFile described() const {
    ImageFile file = image_file_of("JPEG XL", pixels_, {.transfer = Transfer::srgb});
    if (profile_.empty()) {
      file.tag([&] { return signal_of_jxl(colours_); });
    } else {
      file.tag_with_profile(profile_);
    }
    if (info_.exponent_bits_per_sample == 0) {
      file.packed_code_bits = info_.bits_per_sample;
      if (file.signal.is_linear()) file.signal.referred = Referred::sdr_display;
    }
    if (info_.alpha_premultiplied) file.alpha = Alpha::premultiplied;
    file.metadata = {Exif::parse(exif_), xmp_};
    return file;
  }

  JxlThreadParallelRunnerPtr threads_ = jxl_threads();
  JxlDecoderPtr decoder_ = JxlDecoderMake(nullptr);
  JxlBasicInfo info_{};
  JxlColorEncoding colours_{};
  std::string profile_, exif_, xmp_;
  std::string* box_ = nullptr;
  Image pixels_;
  bool is_whole_ = false;
};

JxlBasicInfo jxl_info_of(const OutputImage& image, bool is_lossless) {
  JxlBasicInfo info;
  JxlEncoderInitBasicInfo(&info);
  info.xsize = image.extent.width;
  info.ysize = image.extent.height;
  info.bits_per_sample = image.depth_bits == 8 ? 8 : 16;
  info.num_extra_channels = image.channel_count - 3;
  info.alpha_bits = info.num_extra_channels * info.bits_per_sample;
  info.uses_original_profile = is_lossless ? JXL_TRUE : JXL_FALSE;
  if (image.signal.is_absolute()) info.intensity_target = static_cast<float>(image.signal.peak_nits);
  return info;
}

/// As cjxl has it: 90 is a difference that can only just be seen.
float distance_of_quality(int quality) {
  return static_cast<float>(quality >= 30 ? 0.1 + (100 - quality) * 0.09 : 6.4 + (30 - quality) * 0.28);
}

}  // namespace

ImageFile parse_jpeg_xl(std::string_view bytes) { return JxlReader().read(bytes); }

void write_jpeg_xl(AtomicFile& file, const OutputImage& image) {
  const JxlThreadParallelRunnerPtr threads = jxl_threads();
  const JxlEncoderPtr owner = JxlEncoderMake(nullptr);
  JxlEncoder* encoder = owner.get();
  const auto check = [&](JxlEncoderStatus status) {
    if (status == JXL_ENC_ERROR)
      fail("the JPEG XL encoder gave error {}", static_cast<int>(JxlEncoderGetError(encoder)));
  };
  const auto as_bytes = [](const std::string& text) {
    return reinterpret_cast<const std::uint8_t*>(text.data());
  };
  const int quality = image.encoding.quality.value_or(92);
  const std::string exif = image.exif_bytes();
  check(JxlEncoderSetParallelRunner(encoder, JxlThreadParallelRunner, threads.get()));
  if (!exif.empty() || !image.metadata.xmp.empty()) check(JxlEncoderUseBoxes(encoder));
  const JxlBasicInfo info = jxl_info_of(image, quality == 100);
  const JxlColorEncoding colours = jxl_colours_of(image.signal);
  check(JxlEncoderSetBasicInfo(encoder, &info));
  check(image.own_profile.empty()
            ? JxlEncoderSetColorEncoding(encoder, &colours)
            : JxlEncoderSetICCProfile(encoder, as_bytes(image.own_profile), image.own_profile.size()));
  for (const auto& [type, box] :
       {std::pair{"Exif", exif.empty() ? "" : std::string(4, 0) + exif}, {"xml ", image.metadata.xmp}}) {
    if (!box.empty()) check(JxlEncoderAddBox(encoder, type, as_bytes(box), box.size(), JXL_FALSE));
  }

  JxlEncoderFrameSettings* settings = JxlEncoderFrameSettingsCreate(encoder, nullptr);
  check(JxlEncoderFrameSettingsSetOption(settings, JXL_ENC_FRAME_SETTING_EFFORT, quality == 100 ? 2 : 4));
  check(quality == 100 ? JxlEncoderSetFrameLossless(settings, JXL_TRUE)
                       : JxlEncoderSetFrameDistance(settings, distance_of_quality(quality)));
  const Image pixels = image.render_interleaved(image.depth_bits == 8 ? Sample::u8 : Sample::u16);
  const JxlPixelFormat format = jxl_format_of(pixels);
  check(JxlEncoderAddImageFrame(settings, &format, pixels.channels[0].data, bytes_in(pixels)));
  JxlEncoderCloseInput(encoder);

  std::string piece(std::size_t{1} << 20, 0);
  for (JxlEncoderStatus status = JXL_ENC_NEED_MORE_OUTPUT; status == JXL_ENC_NEED_MORE_OUTPUT;) {
    auto* next = reinterpret_cast<std::uint8_t*>(piece.data());
    std::size_t room = piece.size();
    status = JxlEncoderProcessOutput(encoder, &next, &room);
    check(status);
    file.write(std::string_view(piece).substr(0, piece.size() - room));
  }
}

}  // namespace tonemill
