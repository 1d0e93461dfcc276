#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <optional>
#include <string>

#include "core/files.h"
#include "core/gain_map.h"
#include "core/row_source.h"
#include "core/signal.h"
#include "formats/icc.h"
#include "formats/metadata/light_levels.h"
#include "formats/metadata/metadata.h"
#include "tonemill/message.h"

namespace tonemill {

/// For the formats that are read whole.
inline constexpr std::size_t max_image_file_mib = 8192;

inline constexpr double lowest_frames_per_second = 0.01;
inline constexpr double highest_frames_per_second = 1000;

/// Of the clip that a picture is a frame of.
struct ClipFacts {
  double seconds = 0;
  std::int64_t frame_count = 0;           ///< Worked out from the length, where the file does not say.
  Names sound = {};                       ///< Each track's codec.
  std::optional<double> at_seconds = {};  ///< Of a frame that was asked for alone.
};

/// An opened image: what it holds, and the picture chosen from it.
struct ImageFile {
  std::string format;
  Names layers = {};
  std::string layer = {};
  Names channels = {};  ///< The chosen layer's colour channels.
  Signal signal = {};
  bool is_tagged = false;         ///< Whether the file says what `signal` is.
  std::string unusable_tag = {};  ///< Why its tag cannot be honoured, which matters only if it is managed.
  Alpha alpha = Alpha::none;
  double pixel_aspect = 1;
  bool wraps = false;         ///< It is a panorama, whose left edge meets its right.
  bool may_be_hdr10 = false;  ///< It has no tag, and is stored as games store both SDR and HDR10 frames.
  std::optional<int> packed_code_bits = {};  ///< Where `stored` is deeper than the file's codes.
  std::optional<double> frames_per_second = {};
  std::optional<std::string> timecode = {};  ///< 01:00:00:00, with a semicolon last if it drops frames.
  Path path = {};
  std::map<std::string, std::string> attributes =
      {};  ///< Those of an EXR's header that are Corona's, as text.

  /// Red, green, blue and any alpha over the data window, as stored. Grey is repeated. Errors name the file.
  Source stored = {};
  Extent display = {};
  std::int64_t data_x = 0;  ///< The data window's corner, from the display window's.
  std::int64_t data_y = 0;

  Metadata metadata = {};
  std::optional<IccProfile> profile = {};  ///< Until `stored` has been taken through it.
  std::optional<GainMap> gain_map = {};    ///< Over the data window.
  StatedLight light = {};
  std::optional<ClipFacts> clip = {};
  Notes notes = {};  ///< On what it holds and was not read.

  void tag_with_profile(std::string_view bytes);
  /// Takes the signal that `read` finds in the file's tags, if any, or notes why it failed.
  void tag(const std::function<std::optional<Signal>()>& read);

  /// The display window: cropped, and padded with transparent black.
  [[nodiscard]] Source picture() const { return windowed(stored, data_x, data_y, display); }
  /// None for floats.
  [[nodiscard]] std::optional<int> code_bits() const;
  /// The same, read whole and over its display window.
  [[nodiscard]] ImageFile in_memory() const;
  /// Counted from 1, for a frame that was asked for alone.
  [[nodiscard]] std::optional<std::int64_t> frame_in_clip() const;
};

/// For a picture in memory: grey or colour, then any straight alpha. `untagged` is the format's usual signal.
ImageFile image_file_of(std::string format, Image pixels, const Signal& untagged);

/// Whether a name ends as those of the images that we read do. Only folders are searched by this.
bool has_image_extension(const Path& path);

/// By its name, or else by its content.
/// Those that `open_image` can choose among. Without one it may refuse a file that has several.
Names layer_names_of(const Path& path);

bool is_video_file(const Path& path);

/// Whether a file is an image by its name or its content, even of a format that we do not read.
bool looks_like_image(const Path& path);

/// The name of the format that a file's content is in, if that is one that we read.
std::optional<std::string> image_format_of_content(const Path& path);
/// The same by the end of its name.
std::optional<std::string> image_format_of_name(const Path& path);

/// Recognises the format by content. With no `layer`, chooses the picture by its name.
ImageFile open_image(const Path& path, const std::optional<std::string>& layer = {});

/// What a format may be told beside the pixels.
struct Encoding {
  std::optional<int> quality = {};  ///< From 1 to 100.
  std::optional<std::string> codec = {};
  bool keeps_layers = false;  ///< Of the EXR that the picture came from.
  /// Where the pixels lie from the corner of that EXR's display window, if they still have a place in it.
  std::optional<std::array<std::int64_t, 2>> place = {};
};

/// A picture to be written, band by band.
struct OutputImage {
  Extent extent;
  int channel_count = 3;
  int depth_bits = 8;
  Signal signal = {};
  double pixel_aspect = 1;
  bool wraps = false;
  int band_rows = default_band_rows;  ///< What `render` does best.
  std::function<void(int y, const Image& into)> render = {};
  Metadata metadata = {};
  Encoding encoding = {};
  std::string own_profile = {};  ///< The user's ICC profile, which the codes are then in.

  [[nodiscard]] std::string icc_profile() const;
  /// Whether it must have that, as H.273's code points cannot say what it holds.
  [[nodiscard]] bool needs_profile() const;
  [[nodiscard]] std::string exif_bytes() const {
    return metadata.exif.bytes(signal, metadata.pixels_per_inch);
  }
  [[nodiscard]] Image render_interleaved(Sample sample) const;
  /// Renders in parallel, and hands `write` one row after another.
  void stream_interleaved(Sample sample, const std::function<void(const Image& row)>& write) const;
};

struct OutputFormat {
  std::string extension;
  void (*write)(AtomicFile& file, const OutputImage& image);
  std::vector<int> depths_bits;
  std::optional<int> usual_bits = {};  ///< If not set, the look decides.
  int float_bits = 32;                 ///< From this depth up it holds floats, and below it codes.
  int bits_without_alpha = 0;
  ColourTags tags = ColourTags::any;
  bool has_quality = false;
  bool honours_pixel_aspect = false;  ///< In the programs that show it.
  bool takes_gain_map = false;
  Names codecs = {};

  /// What was asked for, or else the usual.
  [[nodiscard]] std::optional<int> checked_depth(std::optional<int> bits) const;
};

/// By the extension, in any case.
const OutputFormat& output_format_of(const Path& path);

/// Pixels that are already in memory, as they stand.
void write_image(const Path& path, const Image& image, const Signal& signal, int depth_bits);
void write_image(AtomicFile& file, const OutputFormat& format, const Image& image, const Signal& signal,
                 int depth_bits);

}  // namespace tonemill
