#pragma once

// The settings that decide a render's light, before any stage: its element, its denoising and its LightMix.

#include "formats/corona/conf.h"
#include "look/lights.h"

namespace tonemill {

/// Corona knows its lights only by their places, so their names are kept in a property of ours.
void name_lights(Conf& conf, const Names& names);
bool names_its_lights(const Conf& conf);

/// With their names, or else with those of their places.
std::vector<Light> lights_of(const Conf& conf);
void drop_lights(Conf& conf);
/// By name, where both have names, and then returns a remark on any that the other lacks. Only what differs
/// is set.
Names put_lights(const std::vector<Light>& lights, Conf& conf);

// From the settings into a look's `[input]`, and back.
void take_light_settings(const Conf& conf, Arguments& input);
Names put_light_settings(const Arguments& input, Conf& conf);

}  // namespace tonemill
