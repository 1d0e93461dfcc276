#include <png.h>

#include <algorithm>
#include <bit>
#include <csetjmp>
#include <span>

#include "core/fail.h"
#include "formats/cicp.h"
#include "formats/png/png_file.h"

namespace tonemill {
namespace {

std::string utf8_from_latin1(std::string_view text) {
  std::string result;
  for (const unsigned char letter : text) {
    if (letter >= 0x80) result += static_cast<char>(0xC0 | letter >> 6);
    result += static_cast<char>(letter >= 0x80 ? letter & 0xBF : letter);
  }
  return result;
}

class PngReader {
 public:
  explicit PngReader(const Path& path) : file_(open_for_reading(path)) {
    png_ =
        png_create_read_struct(PNG_LIBPNG_VER_STRING, &cause_, on_error, [](png_structp, png_const_charp) {});
    info_ = png_create_info_struct(png_);
    if (info_ == nullptr) throw std::bad_alloc();
  }
  PngReader(const PngReader&) = delete;
  PngReader& operator=(const PngReader&) = delete;
  ~PngReader() { png_destroy_read_struct(&png_, &info_, nullptr); }

  ImageFile read() {
    guarded([&] { read_header(); });
    const Extent extent = checked_extent(png_get_image_width(png_, info_), png_get_image_height(png_, info_));
    const bool is_grey = (png_get_color_type(png_, info_) & PNG_COLOR_MASK_COLOR) == 0;
    ImageFile image{
        .format = "PNG", .channels = is_grey ? Names{"Y"} : Names{"R", "G", "B"}, .display = extent};
    bool narrow_range = false;
    try {
      narrow_range = read_signal(image);
    } catch (const Error& error) {
      image.unusable_tag = error.what();
    }
    const Image pixels = read_pixels(extent);
    image.metadata = metadata();
    image.light = stated_light(chunk("cLLI"), chunk("mDCV"), LightLayout::png);
    image.stored =
        source_of(image.metadata.exif.orientation().upright(narrow_range ? widened(pixels) : pixels));
    image.display = image.stored->extent;
    if (pixels.channel_count == 4) image.alpha = Alpha::straight;
    if (const float aspect = png_get_pixel_aspect_ratio(png_, info_); aspect > 0) image.pixel_aspect = aspect;
    return image;
  }

 private:
  [[noreturn]] static void on_error(png_structp png, png_const_charp message) {
    *static_cast<std::string*>(png_get_error_ptr(png)) = message;
    png_longjmp(png, 1);
  }

  /// libpng leaves by longjmp, so `calls` must create nothing that has a destructor.
  template <class Calls>
  void guarded(const Calls& calls) {
    if (setjmp(png_jmpbuf(png_)) == 0) return calls();
    if (std::feof(file_.get()) != 0) fail("the file is truncated");
    fail("the file is damaged: {}", cause_);
  }

  void read_header() {
    png_init_io(png_, file_.get());
    png_set_user_limits(png_, PNG_UINT_31_MAX, PNG_UINT_31_MAX);  // Ours are checked next.
    png_set_keep_unknown_chunks(png_, PNG_HANDLE_CHUNK_ALWAYS,
                                reinterpret_cast<png_const_bytep>("cICP\0cLLI\0mDCV"), 3);
    png_read_info(png_, info_);
  }

  Image read_pixels(Extent extent) {
    int passes = 1;
    guarded([&] {
      png_set_expand(png_);
      png_set_gray_to_rgb(png_);
      if (std::endian::native == std::endian::little) png_set_swap(png_);
      passes = png_set_interlace_handling(png_);
      png_read_update_info(png_, info_);
    });
    Image pixels = Image::interleaved(extent, png_get_channels(png_, info_),
                                      png_get_bit_depth(png_, info_) == 16 ? Sample::u16 : Sample::u8);
    guarded([&] {
      for (int i = 0; i < passes * extent.height; ++i) {
        png_read_row(png_, pixels.channels[0].at<png_byte>(0, i % extent.height), nullptr);
      }
      png_read_end(png_, info_);
    });
    return pixels;
  }

  /// One that libpng was told to leave alone, or empty.
  [[nodiscard]] std::string_view chunk(std::string_view name) const {
    png_unknown_chunkp chunks = nullptr;
    const int count = png_get_unknown_chunks(png_, info_, &chunks);
    for (const png_unknown_chunk& each : std::span(chunks, count)) {
      if (reinterpret_cast<const char*>(each.name) == name)
        return {reinterpret_cast<const char*>(each.data), each.size};
    }
    return {};
  }

  [[nodiscard]] Metadata metadata() const {
    Metadata found;
    png_bytep exif = nullptr;
    if (png_uint_32 size = 0; png_get_eXIf_1(png_, info_, &size, &exif) != 0)
      found.exif = Exif::parse({reinterpret_cast<const char*>(exif), size});
    if (const png_uint_32 density = png_get_x_pixels_per_inch(png_, info_); density > 0)
      found.pixels_per_inch = density;
    png_textp texts = nullptr;
    const int count = png_get_text(png_, info_, &texts, nullptr);
    for (const png_text& each : std::span(texts, count)) {
      const std::string_view key = each.key;
      const bool is_utf8 = each.compression >= PNG_ITXT_COMPRESSION_NONE;
      const std::string text = is_utf8 ? each.text : utf8_from_latin1(each.text);
      if (key == png_xmp_keyword) found.xmp = text;
      if (key == "Creation Time" || key == "Date") found.add_date(text);
      for (const auto& [keyword, tag] : png_keywords) {
        if (key == keyword) found.add(tag, text);
      }
    }
    return found;
  }

  /// From video's 16 to 235.
  static Image widened(const Image& narrow) {
    const double steps = narrow.channels[0].sample == Sample::u8 ? 255 : 65535.0 / 256;
    Image full = Image::planar(narrow.extent, narrow.channel_count);
    for (int y = 0; y < full.extent.height; ++y) {
      for (int c = 0; c < full.channel_count; ++c) {
        for (int x = 0; x < full.extent.width; ++x) {
          const double code = narrow.get(x, y, c);
          full.set(x, y, c, c == alpha_channel ? code : (code * steps - 16) / 219);
        }
      }
    }
    return full;
  }

  /// The chunks in the standard's order of precedence. Returns whether the codes have video's narrow range.
  bool read_signal(ImageFile& image) const {
    image.is_tagged = true;
    image.signal.transfer = Transfer::srgb;
    if (const std::string_view cicp = chunk("cICP"); !cicp.empty()) {
      if (cicp.size() != 4 || cicp[2] != 0) fail("the file is damaged: its cICP chunk is not valid");
      image.tag([&] {
        return signal_if_specified({static_cast<std::uint8_t>(cicp[0]), static_cast<std::uint8_t>(cicp[1])});
      });
      return cicp[3] == 0;
    }
    png_charp name = nullptr;
    int compression = 0;
    png_bytep profile = nullptr;
    png_uint_32 size = 0;
    if (png_get_iCCP(png_, info_, &name, &compression, &profile, &size) != 0) {
      image.tag_with_profile({reinterpret_cast<const char*>(profile), size});
    } else if (png_get_valid(png_, info_, PNG_INFO_sRGB) == 0) {
      image.is_tagged = read_gamma_and_primaries(image.signal);
    }
    return false;
  }

  bool read_gamma_and_primaries(Signal& signal) const {
    double power = 0;
    const bool has_gamma = png_get_gAMA(png_, info_, &power) != 0;
    // Writers put 1 / 2.2 on sRGB pictures; a true power of 2.2 is tagged by cICP.
    if (has_gamma && std::abs(1 / power - 2.2) > 0.01) {
      signal.transfer = power == 1 ? Transfer::linear : Transfer::gamma;
      signal.gamma = std::clamp(1 / power, 0.2, 5.0);
    }
    auto& [r, g, b, w] = signal.primaries;
    const bool has_primaries = png_get_cHRM(png_, info_, &w.x, &w.y, &r.x, &r.y, &g.x, &g.y, &b.x, &b.y) != 0;
    signal.primaries = signal.primaries.snapped();
    return has_gamma || has_primaries;
  }

  FileHandle file_;
  std::string cause_;
  png_structp png_ = nullptr;
  png_infop info_ = nullptr;
};

}  // namespace

ImageFile read_png(const Path& path) { return PngReader(path).read(); }

}  // namespace tonemill
