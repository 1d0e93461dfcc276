#pragma once

#include <optional>
#include <string>

#include "core/gain_map.h"
#include "core/notes.h"
#include "core/row_source.h"
#include "core/signal.h"
#include "graph/matrix.h"
#include "graph/plan.h"
#include "stages/parameter.h"

namespace tonemill {

enum class Fidelity {
  exact,        ///< A published formula.
  derived,      ///< Recovered, and in agreement with published measurements.
  approximate,  ///< A stand-in.
};

/// What a stage rests on at its present settings, beyond its own source.
struct Caveat {
  std::string id;
  Fidelity fidelity;
  std::string source;
};

/// The picture between two stages.
struct WorkingPicture {
  Value colour;
  Signal signal;
  Shape shape;
  std::optional<Value> alpha = {};
  bool premultiplied = false;
  /// Rows of samples for each row of pixels, when each sample came as an image of its own.
  int sample_images = 1;
  /// What the exposure stages so far have multiplied the scene by. A second input gets the same.
  Value gain = 1;
  bool is_only_exposed = true;    ///< So the file's other layers still add up to it.
  bool light_has_spread = false;  ///< Beyond what alpha covers.
  /// The scene's own alpha, once `alpha` has been widened to cover light that lies outside it.
  std::optional<Value> scene_alpha = {};
  /// A finished picture's own signal, for as long as it is to go back to that.
  std::optional<Signal> own_signal = {};
  /// The largest channel of the light that the tone mapper got.
  std::optional<Raster> unmapped = {};
  /// Where an SDR picture's white lies in this HDR one, if not at linear 1.
  std::optional<double> sdr_white_nits = {};
  /// What a stage leaves for a later one of the same pipeline, as a game's shaders share their constants.
  std::map<std::string, double> constants = {};

  [[nodiscard]] bool is_hdr() const {
    return signal.referred == Referred::hdr_display || (own_signal && own_signal->is_absolute());
  }
  /// Where alpha is zero the colour is light with no coverage, and passes through both ways unchanged.
  void set_premultiplied(bool wanted);
  /// Codes that were multiplied by alpha are divided by it before they are decoded.
  void convert_to(const Signal& wanted);
  /// In linear light, with alpha in the colour.
  void resize(Extent size, Plan& plan);
};

struct SecondPicture {
  Source pixels;  ///< A job that only plans may have none.
  Signal signal;
};

/// All that a plan needs to know of the picture that it is for.
struct SceneDescription {
  Extent extent{64, 64};
  std::optional<Signal> signal = {};  ///< If not set, the numbers are already what the look takes.
  Alpha alpha = Alpha::none;
  int sample_images = 1;
  std::optional<int> code_bits = {};  ///< None for floats.
  bool may_be_hdr10 = false;
  bool wraps = false;
  bool has_extent = true;  ///< False where a look is only checked or described, so that any size will do.
  std::function<SecondPicture(const std::string& name)> other_layer = {};  ///< Of the same file.
  double pixel_aspect = 1;
  std::optional<GainMap> gain_map = {};  ///< Of the picture's size.

  static SceneDescription of_any_size() { return {.has_extent = false}; }
};

/// The files that a look names. Stages read no file themselves.
class Assets {
 public:
  virtual ~Assets() = default;

  /// An image's samples as stored, with no colour management.
  virtual Image image(const std::string& path) = 0;

  virtual SecondPicture light(const std::string& path, const std::optional<std::string>& layer) = 0;

  virtual Lut lut(const std::string& path, const std::string& layout, int index) = 0;

  /// Fills in the view's defaults.
  virtual Lut ocio_view(OcioView& view, double max_error_codes) = 0;

  /// A grading strip, 16 x 256: from a package by its id and map, or a file of its own.
  virtual Image grading_strip(const std::string& path, int id, const std::string& map) = 0;
};

struct PlannedStep {
  std::string id;
  WorkingPicture result;
};

/// A plan under construction, with what it leans on.
struct Draft {
  SceneDescription scene;
  Plan plan;
  Signal input;  ///< What the first stage gets.
  Value first_colour;
  std::vector<PlannedStep> steps;
  Sources second_inputs;                       ///< The plan's sources after the first.
  std::optional<Extent> resized_from;          ///< The size of the files, once the picture has another.
  std::map<std::string, Range> slider_ranges;  ///< By uniform, where a file and not the catalogue gives one.
  std::vector<Caveat> caveats;

  Notes notes;
  std::optional<int> peak_slot;  ///< The uniform that is to hold the scene's measured peak, if a stage asked.
  std::optional<int> frame_slot;
  bool has_skipped_stages = false;

  /// At its present settings.
  [[nodiscard]] Fidelity fidelity_of(const std::string& id) const;
  /// What the enabled stage of that id gave.
  [[nodiscard]] const WorkingPicture& result_of(const std::string& id) const;
};

/// The keys by which a stage names a second picture.
Parameters second_input_parameters();

/// A job that has colours but no picture, and what it does about the stages that need one.
struct Pointwise {
  std::string job;
  bool can_skip = false;
  bool skips = false;
  std::optional<double> metered_stops = {};  ///< What every meter reads. With none, meters are refused.
  std::optional<double> peak_nits = {};      ///< What a stage gets that would measure the peak.
};

/// Thrown by a stage that such a job leaves out.
struct StageSkipped {};

/// What a stage sees while it adds itself to a plan.
struct Context {
  const Arguments& args;  ///< For structural parameters only.
  WorkingPicture& picture;
  Draft& draft;
  Assets& assets;
  std::string id;
  std::optional<Pointwise> pointwise;
  bool stays_live;                          ///< The plan must serve for any values of its live parameters.
  std::optional<double> display_peak_nits;  ///< What the look maps to. Only for `Role::local_tone`.

  Plan& plan = draft.plan;

  /// A stage calls this before it uses more than a pixel's colour, with what it uses.
  void needs(std::string_view what) const;

  // A live parameter arrives as a uniform, and a structural one as a constant.
  [[nodiscard]] Value number(const std::string& name) const;
  [[nodiscard]] Value element(const std::string& name, int index) const;
  [[nodiscard]] Value colour(const std::string& name) const;
  /// From the first three of each row's `row_length` numbers.
  [[nodiscard]] Matrix matrix(const std::string& name, int row_length = 3) const;

  // For a condition on live parameters. Unless the plan stays live, it holds only the case in hand.
  [[nodiscard]] bool holds(const Less& condition) const;  ///< At their present values.
  [[nodiscard]] bool may_hold(const Less& condition) const { return stays_live || holds(condition); }
  [[nodiscard]] Value choose(const Less& condition, const Value& if_true, const Value& if_false) const;

  /// The picture that `second_input_parameters` name, if any, in this one's signal and exposure.
  [[nodiscard]] std::optional<Value> second_input() const;

  /// A layer of the file being rendered, likewise.
  [[nodiscard]] Value other_layer(const std::string& name) const;

  /// Its number in a sequence, and 0 for a still.
  [[nodiscard]] Value frame() const;

  /// Scales the picture as an exposure.
  [[nodiscard]] Value expose(const Value& c, const Value& scale) const;

  /// What a meter reads in a job that has no picture. A meter calls this before it measures.
  [[nodiscard]] std::optional<Value> frozen_reading() const;

  /// The peak of a finished HDR picture, as it has been exposed. None for any other scene.
  [[nodiscard]] std::optional<Value> measured_peak_nits() const;

  void note(const Names& lines) const;

  // For a stage whose fidelity, or whose source, depends on its settings.
  void rests_on(const std::string& source, Fidelity fidelity) const;
  void is_approximate(const std::string& source = {}) const { rests_on(source, Fidelity::approximate); }

  /// `if_not` where the scene itself had NaN or infinity, which stages get as ordinary numbers.
  [[nodiscard]] Value where_scene_is_finite(const Value& c, const Value& if_not) const;

  [[nodiscard]] Extent extent() const { return picture.shape.extent; }
  /// A value of the picture's pixels, as an image.
  [[nodiscard]] Raster raster(const Value& pixel) const { return {pixel, picture.shape}; }
  [[nodiscard]] Signal& signal() const { return picture.signal; }

 private:
  [[nodiscard]] Value add_second_source(const SecondPicture& light) const;
};

}  // namespace tonemill
