#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "core/fail.h"
#include "stages/stage.h"

namespace tonemill {

inline constexpr int look_format_version = 1;
inline constexpr std::size_t max_stages = 256;

/// One stage of a look.
struct Step {
  const Stage* stage;
  Arguments args;
  std::string id;
  Origin origin;
  bool enabled = true;
  std::string input = {};    ///< The id of the stage that it reads, if not the one before.
  std::string comment = {};  ///< For a look that is written out.
};

/// The keys of a look's `[input]` and `[output]` tables.
const Parameters& input_parameters();
const Parameters& output_parameters();

struct Look {
  std::string description;
  Arguments input{input_parameters()};
  std::vector<Step> steps;
  Arguments output{output_parameters()};

  /// Appends a stage. With no `id` it gets its type, numbered from 2 if that is taken.
  Step& add(std::string_view type, const Origin& origin = {}, const std::string& id = {});

  /// Appends a stage written as `TYPE key=value ...`.
  void add_from_text(std::string_view text, const Origin& origin);

  /// Applies `ID.KEY=VALUE`, where ID may also be `input` or `output`.
  void set_from_text(std::string_view assignment);

  /// An unknown id is an error that suggests the nearest.
  Step& step(std::string_view id);

  /// For a name such as `cdl.slope[0]`.
  const Parameter& parameter_of_uniform(std::string_view name);

  /// Where a live parameter lies among the uniforms of this look's plan, if `value` is legal for it.
  /// Allocates nothing.
  std::size_t live_slot(const Plan& plan, std::string_view name, double value);

  /// Every file that its enabled stages and its output name.
  [[nodiscard]] Names files() const;
};

}  // namespace tonemill
