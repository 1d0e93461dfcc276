#pragma once

// The lights that a look's `[input]` sets in a render's own mix.

#include <array>

#include "stages/parameter.h"

namespace tonemill {

struct Light {
  std::string name;
  double intensity = 1;
  Numbers colour = {1, 1, 1};  ///< As a colour picker shows it, with a gamma of 2.2.
  bool is_on = true;

  bool operator==(const Light&) const = default;
};

/// The name that stands for a light by its place, counted from 0.
std::string name_of_place(std::size_t index);

/// What the key `lights` declares.
Parameters light_parameters(const std::string& names);

std::vector<Light> lights_of(const Arguments& input);
void set_lights(Arguments& input, const std::vector<Light>& lights);

}  // namespace tonemill
