#pragma once

// Finds the pictures among an OpenEXR file's channels, by their names alone.

#include <optional>
#include <string>
#include <vector>

#include "core/text.h"

namespace tonemill {

struct ExrPart {
  std::string name = {};
  Names channels = {};
  std::string view = {};  ///< Of the whole part.
  Names views = {};       ///< In its channels' names; the first is the default.
};

struct ExrLayer {
  enum class Kind { colour, luminance_chroma, luminance, other };

  std::string name;  ///< "rgba" for the channels with no name.
  int part = 0;
  Kind kind = Kind::other;
  Names channels = {};  ///< One, or up to three for red, green and blue, where a missing one is empty.
  std::string alpha = {};
  bool is_default_view = true;
};

std::vector<ExrLayer> find_layers(const std::vector<ExrPart>& parts);

/// With no name: plain RGB, then a beauty by name, then the only colour layer, then a lone channel. It never
/// guesses an id or a depth.
ExrLayer choose_layer(const std::vector<ExrLayer>& layers, const std::optional<std::string>& name);

Names names_of(const std::vector<ExrLayer>& layers);

}  // namespace tonemill
