#pragma once

// Tonemill from C++. docs/library.md has an example. Every failure is a `tonemill::Error`.

#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <memory>
#include <optional>
#include <string>
#include <utility>
#include <variant>
#include <vector>

#include "tonemill/error.h"
#include "tonemill/options.h"
#include "tonemill/report.h"

#pragma GCC visibility push(default)
namespace tonemill::api {

/// A parameter's value. The first alternative means that it is not set. Text is read as `--set` reads it.
using Setting = std::variant<std::monostate, bool, double, std::string, std::vector<double>>;

struct ParameterInfo {
  std::string name;
  std::string values;  ///< What it takes, in words.
  Setting initial;
  std::string unit;
  std::string help;
  std::pair<double, double> legal;   ///< For numbers.
  std::pair<double, double> slider;  ///< The part of that which is usual.
  std::vector<std::string> choices;
};

struct StageInfo {
  std::string type;
  std::string summary;
  std::string fidelity;  ///< exact, derived or approximate.
  std::string source;
  std::vector<ParameterInfo> parameters;
};

std::vector<StageInfo> stages();
/// The built-in ones' names.
std::vector<std::string> looks();
std::string version();
/// For the whole process: the instructions that the cpu back end uses, where the best are not wanted.
void use_simd(const std::string& name);

/// Does all that `tonemill render` does. A source is a file, a folder, a glob or a pattern such as
/// "shot.####.exr". One picture fails by an exception. In a batch a bad file is reported, and the rest go on.
Report render_files(const std::vector<std::string>& sources, const std::filesystem::path& output,
                    const RenderOptions& options = {}, const Listener& listener = {});
/// Throws unless the report is complete, with the first thing that is amiss.
void require_complete(const Report& report);
/// Both of those, for one source.
Report render_file(const std::filesystem::path& source, const std::filesystem::path& output,
                   const RenderOptions& options = {});

/// A list of stages. Copies are independent.
class Look {
 public:
  /// With no stage.
  Look();
  /// A built-in look's name, or a file that `--look` takes.
  static Look load(const std::string& name);
  /// As `tonemill import`: later files override earlier ones. The options also serve for one look file, as
  /// its hour does.
  static Look load(const std::vector<std::string>& files, const ImportOptions& options);
  /// A look file's text. The files that it names are relative to `folder`.
  static Look parse(const std::string& text, const std::filesystem::path& folder = {});

  /// Adds a stage, written as "bloom intensity=0.1", and returns its id. In a look that started empty it goes
  /// last, and in any other where it belongs, unless it has the key `before` or `after`.
  std::string add(const std::string& stage);
  /// The same, at a place among `ids`.
  std::string insert(std::size_t index, const std::string& stage);
  /// `index` is its place afterwards.
  void move(const std::string& id, std::size_t index);
  void remove(const std::string& id);
  /// For a name such as "exposure.stops", "bloom.enabled" or "output.encoding". The text "1:0,48:2" keys a
  /// number by frame.
  void set(const std::string& name, const Setting& value);
  [[nodiscard]] Setting get(const std::string& name) const;
  /// Of its stages, in order.
  [[nodiscard]] std::vector<std::string> ids() const;

  /// As a look file that will stand in `folder`.
  [[nodiscard]] std::string text(const std::filesystem::path& folder = {}) const;
  /// Without `overwrite`, this replaces only a look that Tonemill wrote and nobody has changed.
  void save(const std::filesystem::path& path, bool overwrite = false) const;
  /// As `tonemill export --base`: into a copy of Corona's settings or of a game's draw parameters. Returns
  /// what was written, and what could not be.
  std::vector<std::string> save_over(  // NOLINT(modernize-use-nodiscard)
      const std::filesystem::path& base, const std::filesystem::path& path, const ImportOptions& options = {},
      bool overwrite = false) const;

  /// For `LookOptions::given`.
  [[nodiscard]] const std::shared_ptr<const GivenLook>& given() const { return data_; }

 private:
  std::shared_ptr<const GivenLook> data_;
};

/// What some pixels' numbers mean: their primaries, their encoding, and the display that they are for.
class ColourSpace {
 public:
  struct Data;
  explicit ColourSpace(std::shared_ptr<const Data> data) : data_(std::move(data)) {}

  [[nodiscard]] std::string describe() const;
  /// To hand it to another process of this version.
  [[nodiscard]] std::vector<double> numbers() const;
  static ColourSpace from_numbers(const std::vector<double>& numbers);

  [[nodiscard]] const Data& data() const { return *data_; }

 private:
  std::shared_ptr<const Data> data_;
};

/// Floats hold light, with premultiplied alpha. Integers hold codes, with straight alpha.
enum class Sample : std::uint8_t { u8, u16, f16, f32, f64 };

/// A view of the caller's own pixels: RGB or RGBA, from the top row down. Strides may be negative.
struct Pixels {
  const void* data = nullptr;  ///< The first pixel's red. It is written to only where the view is an output.
  int width = 0;
  int height = 0;
  int channels = 3;
  Sample sample = Sample::f32;
  std::ptrdiff_t channel_stride_bytes = 0;
  std::ptrdiff_t pixel_stride_bytes = 0;
  std::ptrdiff_t row_stride_bytes = 0;
  /// Without one, floats are a scene's light in linear Rec.709, and integers sRGB.
  std::optional<ColourSpace> space = {};

  /// These two have no padding; set the strides afterwards for any.
  static Pixels interleaved(const void* data, int width, int height, int channels, Sample sample);
  static Pixels planar(const void* data, int width, int height, int channels, Sample sample);
};

/// Those that options.h has too mean the same here.
struct Options {
  std::string backend = "cpu";
  std::optional<std::string> input_space = {};  ///< This overrules the pixels' own.
  /// Floats too get the look's output encoding. By default they get the last stage's value as it stands.
  bool encode_floats = false;
  std::optional<std::string> exposure = {};
  std::optional<double> peak_nits = {};
  std::optional<double> white_nits = {};
  std::optional<std::string> size = {};
  std::string alpha = "auto";
  bool no_dither = false;
  std::optional<std::string> device = {};
  std::optional<int> threads = {};
  bool wrap = false;
  std::vector<std::string> stage = {};
  std::vector<std::string> set = {};
};

class PreparedLook;

/// What one frame of a sequence hands to the next. For one prepared look, on one thread at a time.
class FrameState {
 public:
  /// It learns its look from the first frame.
  FrameState();
  explicit FrameState(const PreparedLook& prepared);
  FrameState(FrameState&&) noexcept;
  FrameState& operator=(FrameState&&) noexcept;
  ~FrameState();

  /// Changes a number, such as "exposure.stops" or "cdl.slope[0]", for the frames to come. After its first
  /// change, a live parameter's cost nothing. A wrong name or value is refused, and changes nothing.
  void set(const std::string& name, double value);
  /// The meters start afresh, as at a cut.
  void cut();

 private:
  friend class PreparedLook;
  struct Data;
  std::unique_ptr<Data> data_;
};

struct Result {
  Pixels pixels;  ///< The output, with the space that it now holds. `write_image` and `render` take it.
  Notes notes;
};

/// A look that has been checked, with its files read. It is compiled once for each size and kind of buffer.
/// Any number of threads may render with it at once.
class PreparedLook {
 public:
  explicit PreparedLook(const Look& look, const Options& options = {});
  /// Each picture gets the look that it would get as a file.
  explicit PreparedLook(const Options& options = {});

  /// That of the input, unless a size is asked for or the look resolves samples.
  [[nodiscard]] std::pair<int, int> output_size(int width, int height) const;
  /// An output for this input, with no data yet. With no `sample`, it has as many bits as a PNG would get.
  [[nodiscard]] Pixels output_for(const Pixels& input, std::optional<Sample> sample = {}) const;

  /// Whether a file that the look reads has changed since it was prepared.
  [[nodiscard]] bool is_stale() const;

  /// A still. Integers get encoded and dithered codes. RGBA into RGB is flattened onto black. The two must
  /// not overlap.
  Result render(const Pixels& input, const Pixels& output) const;  // NOLINT(modernize-use-nodiscard)
  /// The next frame of a sequence, `dt_seconds` after the last.
  Result render(const Pixels& input, const Pixels& output, FrameState& state, double dt_seconds) const;

 private:
  friend class FrameState;
  struct Data;
  std::shared_ptr<Data> data_;
};

/// Interleaved linear Rec.709 with any alpha premultiplied, whatever the file held.
struct Picture {
  int width = 0;
  int height = 0;
  int channels = 3;
  std::vector<float> samples = {};
  std::optional<ColourSpace> space = {};  ///< Set for a finished SDR picture, which is not tone-mapped again.
  Notes notes = {};

  [[nodiscard]] Pixels pixels() const {
    Pixels view = Pixels::interleaved(samples.data(), width, height, channels, Sample::f32);
    view.space = space;
    return view;
  }
};

Picture read_image(const std::filesystem::path& path, const std::optional<std::string>& layer = {},
                   const std::optional<std::string>& input_space = {});

/// What `tonemill info --json` prints.
std::string info_json(const std::filesystem::path& path, const std::optional<std::string>& layer = {});

/// In the format that the name ends in, with no tone mapping. `space` is as `input_space` is.
Notes write_image(const std::filesystem::path& path, const Pixels& pixels,
                  const std::optional<std::string>& space = {}, std::optional<int> depth_bits = {});

/// The rest of the options of `tonemill bake` and `tonemill shader`.
struct ExportOptions {
  std::optional<std::string> shaper = {};
  std::optional<std::string> shaper_primaries = {};
  std::optional<double> max_error = {};
  std::optional<std::string> base = {};
  std::optional<std::string> screen_size = {};  ///< A shader's `--size`.
  std::optional<double> metered_stops = {};
  bool skip_spatial = false;
};

/// As `tonemill bake`. Returns its report, with the measured error.
std::vector<std::string> bake(const Look& look, const std::string& target, const std::filesystem::path& path,
                              std::optional<int> size = {}, bool skip_spatial = false, bool overwrite = false,
                              const ExportOptions& more = {});

/// As `tonemill shader`. One with tables or described passes needs `write_shader`, which puts them beside the
/// file.
std::string shader_text(const Look& look, const std::string& language, bool uniforms = false);
void write_shader(const Look& look, const std::string& language, const std::filesystem::path& path,
                  bool uniforms = false, bool overwrite = false, const ExportOptions& more = {});

}  // namespace tonemill::api
#pragma GCC visibility pop

#ifndef TONEMILL_SEES_ENGINE  // Whose own types have the same names.
namespace tonemill {
using namespace api;
}  // namespace tonemill
#endif
