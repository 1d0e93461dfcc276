#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "core/fail.h"
#include "core/paths.h"
#include "stages/stage.h"

namespace tonemill {

inline constexpr int look_format_version = 1;
inline constexpr std::size_t max_stages = 256;
inline constexpr const char* picture_white_balance_id = "picture-white-balance";

/// One stage of a look.
struct Step {
  const Stage* stage;
  Arguments args;
  std::string id;
  Origin origin;
  bool enabled = true;
  std::string input = {};    ///< The id of the stage that it reads, if not the one before.
  std::string comment = {};  ///< For a look that is written out.
  std::map<std::string, std::string> key_comments = {};
  /// What a game's files gave it, by the hour, with `enabled` among them. `args` lie on top of these.
  std::map<std::string, Keys> day = {};

  /// With only what its day has at that hour.
  [[nodiscard]] Step as_imported(double hour) const;
  /// Each key that is not given gets what its day has at that hour.
  [[nodiscard]] Step with_day_applied(double hour) const;
  /// Its own keys, and `enabled`.
  [[nodiscard]] const Parameter& parameter_of_day(std::string_view name) const;
  /// Makes its present values those of its whole day.
  void record_day();

  [[nodiscard]] bool does_the_same_as(const Step& other) const {
    return id == other.id && args == other.args && enabled == other.enabled && input == other.input;
  }
};

/// The keys of a look's `[input]` and `[output]` tables.
const Parameters& input_parameters();
const Parameters& output_parameters();
/// Those of its `[picture."NAME"]` tables.
const Parameters& picture_parameters();

/// As the input encoding: a finished picture keeps its own.
inline constexpr const char* own_encoding = "own";

/// Where a stage goes when nothing says.
enum class Placing {
  last,
  by_role,  ///< A light mix first, other work on scene light before the tone mapper, and the rest last.
};

enum class Side { before, after };

struct Look {
  std::string description;
  Arguments input{input_parameters()};
  std::vector<Step> steps;
  Arguments output{output_parameters()};
  /// What single pictures get on top, by their file names, in which one * stands for anything.
  std::map<std::string, Arguments> pictures;
  bool is_unchosen = false;  ///< It is what scene light gets with no look named, so another may be suggested.

  /// Appends a stage. With no `id` it gets its type, numbered from 2 if that is taken.
  Step& add(std::string_view type, const Origin& origin = {}, const std::string& id = {});

  /// Adds a stage written as `TYPE key=value ...`, in which `before=ID` or `after=ID` overrules `placing`.
  Step& add_from_text(std::string_view text, const Origin& origin, Placing placing = Placing::last);

  /// Puts a step where it belongs.
  Step& place(Step step);
  Step& insert(Step step, std::size_t index);
  void move(const std::string& id, Side side, const std::string& neighbour);
  void remove(const std::string& id);

  /// Applies `ID.KEY=VALUE`, where ID may also be `input` or `output`.
  void set_from_text(std::string_view assignment);

  /// An unknown id is an error that suggests the nearest.
  Step& step(std::string_view id);

  /// Those of a stage, or of `input` or `output`.
  Arguments& arguments_of(std::string_view id);

  /// All that `pictures` has for a file. The more that a name spells out, the later it applies.
  [[nodiscard]] Arguments settings_of_picture(const Path& file) const;
  /// With that file's exposure and white balance as stages, and no `pictures`.
  [[nodiscard]] Look for_picture(const Path& file) const;

  [[nodiscard]] bool has_frame_keys() const;
  [[nodiscard]] Look at_frame(double frame) const;
  /// From 0 to 24.
  [[nodiscard]] double hour() const;
  /// At the look's hour.
  [[nodiscard]] Look with_day_applied() const;

  /// The index after the steps that remake the scene from its parts.
  [[nodiscard]] std::size_t end_of_light_mix() const;
  /// The index of the step at which the picture stops being scene light, or else the number of steps.
  [[nodiscard]] std::size_t end_of_scene_light() const;

  [[nodiscard]] bool keeps_own_encoding() const { return input.text("encoding") == own_encoding; }

  /// What its last stage that can reach an HDR display has been given.
  [[nodiscard]] std::optional<double> display_peak_nits() const;

  /// Makes it map to an HDR display: by its last tone mapper's own form, or else by one more stage. False,
  /// and unchanged, if nothing in it can be mapping tones.
  [[nodiscard]] bool aim_at_display(double peak_nits);

  /// The other way: takes out whatever names an HDR display.
  void aim_at_sdr();

  /// For a name such as `cdl.slope[0]`. This changes the look, where `live_slot` changes a plan.
  void set_number(std::string_view name, double value);

  /// For a name such as `cdl.slope[0]`.
  const Parameter& parameter_of_uniform(std::string_view name);

  /// Where a live parameter lies among the uniforms of this look's plan, if `value` is legal for it.
  /// Allocates nothing.
  std::size_t live_slot(const Plan& plan, std::string_view name, double value);

  /// Every file that its enabled stages and its output name.
  [[nodiscard]] Names files() const;

 private:
  [[nodiscard]] std::size_t index_of(std::string_view id);
  [[nodiscard]] std::size_t place_by_role(const Step& step);
  [[nodiscard]] Step* step_for_display();
};

[[noreturn]] void refuse_hdr_display();

}  // namespace tonemill
