#pragma once

#include <optional>
#include <string>

#include "engine/scene.h"
#include "products/look_choice.h"

namespace tonemill {

struct CompareJob {
  /// None for a plot of the looks' curves, one for a contact sheet, two for their difference.
  Names images = {};
  Names looks = {};
  LookOptions changes = {};  ///< Made to each of the looks.
  InputOptions input = {};
  std::optional<std::string> output = {};
  bool json = false;
};

/// Returns the figures, where there are any.
std::string compare(const CompareJob& job, const Session& session);

}  // namespace tonemill
