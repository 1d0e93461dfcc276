#pragma once

// All that `tonemill render` takes, under the names of its options. Text is read as the command reads it.

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <vector>

namespace tonemill {

/// What to take from a source.
struct InputOptions {
  std::optional<std::string> layer = {};
  /// Primaries, an encoding, or both with a comma between: what the file holds, whatever its tags say.
  std::optional<std::string> input_space = {};
  std::optional<double> white_nits = {};  ///< Where SDR white lies in an HDR screenshot.
  std::vector<std::string> element = {};  ///< Corona's, by name or pattern.
  bool samples = false;                   ///< The sources are one sample each of the same pixels.
  /// With one for each source, they are renders to merge: a number, %CHANNEL, or empty for the usual.
  std::vector<std::string> weight = {};
  bool wrap = false;  ///< It is a panorama whose left edge meets its right, whether or not it is tagged so.
  std::optional<std::string> crop = {};  ///< 800x600+100+50, in its own pixels from the top left.
  std::optional<double> at = {};         ///< The time in a clip, in seconds, of the one frame to take.
};

/// For a look that comes from another program's settings.
struct ImportOptions {
  std::optional<std::string> game = {};
  std::optional<double> hour = {};
  std::optional<std::string> grading = {};
  std::vector<double> weights = {};      ///< Of several files of draw parameters.
  std::vector<std::string> corona = {};  ///< Properties, as `Type name = value`, and .conf files, in turn.
  std::vector<std::string> lut_dir = {};
  bool skip_missing = false;
  bool as_corona = false;            ///< Treat any image as Corona's.
  std::optional<int> value_id = {};  ///< Which of the draw parameters' sets of rows to take.
  bool screenshot = false;  ///< The picture is the game's own, so the game's values are undone first.
};

struct GivenLook;

/// These apply in this order.
struct LookOptions {
  /// A built-in look or a file. With neither this nor a stage, or with "default", each source gets its own.
  std::optional<std::string> look = {};
  std::shared_ptr<const GivenLook> given = {};  ///< Instead of that, a `Look` in memory.
  ImportOptions import = {};
  std::vector<std::string> stage = {};       ///< "bloom intensity=0.1"
  std::optional<std::string> exposure = {};  ///< Stops, or "auto".
  std::vector<std::string> set = {};         ///< "bloom.size=0.05"
  std::optional<double> peak_nits = {};      ///< Of an HDR display.
  /// At which to take what is keyed. By default a picture's own number, or else the first keys.
  std::optional<std::int64_t> frame = {};
};

struct OutputOptions {
  std::optional<std::string> size = {};  ///< 1920x1080, 1920, x1080 or 50%.
  std::optional<int> depth = {};         ///< In bits.
  bool no_dither = false;
  std::string alpha = "auto";                    ///< Or "keep" or "flatten".
  std::optional<std::string> sdr = {};           ///< Beside an HDR10 output, the file for its SDR capture.
  std::optional<std::string> sdr_lut = {};       ///< The Xbox table to make that with.
  bool overwrite = false;                        ///< Replace files that Tonemill did not write, too.
  std::optional<int> quality = {};               ///< From 1 to 100, for a format that loses something.
  std::optional<std::string> codec = {};         ///< Of an EXR or a video.
  std::optional<std::string> output_space = {};  ///< "display-p3", "adobe-rgb", "prophoto" or an ICC profile.
  std::optional<std::string> background = {};    ///< To lay a cut-out on: "white" or "#f0e8d8".
  std::optional<double> dpi = {};
  bool keep_layers = false;  ///< From an EXR to an EXR.
  bool keep_location = false;
  std::vector<std::string> burn_in = {};  ///< "frame" and "name".
};

/// Another file from the same reading. It takes none of the first one's `OutputOptions` or its peak.
struct FurtherOutput {
  std::string name;
  OutputOptions options = {};
  std::optional<double> peak_nits = {};
  std::optional<std::string> format = {};  ///< The extension, when it is a folder.
};

struct BatchOptions {
  std::optional<std::string> format = {};  ///< The extension, when the output is a folder.
  std::optional<std::string> frames = {};  ///< "1-100,200-300x2"
  std::optional<std::string> shard = {};   ///< "K/N"
  bool resume = false;
  bool stills = false;  ///< Never take numbered files for a sequence.
  /// A folder with copies of the look's files, which are read in their place. A farm's job makes it.
  std::optional<std::string> look_copies = {};
  bool watch = false;  ///< Go on converting what arrives in the folder, until the listener interrupts.
};

struct TimeOptions {
  std::optional<double> fps = {};            ///< By default the files' own rate, or else 24.
  std::optional<std::string> timecode = {};  ///< Of a video's first frame. By default that file's own.
  bool lock_exposure = false;
  std::optional<std::int64_t> lock_frame = {};
  std::optional<std::string> cuts = {};  ///< Frames, or "none".
  std::optional<double> to_hour = {};
  std::vector<std::string> trace = {};
  std::optional<std::string> readings = {};
  bool meter_only = false;
};

/// What does the work.
struct SessionOptions {
  std::string backend = "cpu";
  std::optional<std::string> device = {};  ///< A GPU, by its number or a part of its name.
  std::optional<int> threads = {};         ///< At most this many.
};

struct RenderOptions {
  InputOptions input = {};
  LookOptions look = {};
  OutputOptions output = {};
  BatchOptions batch = {};
  TimeOptions time = {};
  SessionOptions session = {};
  std::vector<FurtherOutput> further_outputs = {};
};

}  // namespace tonemill
