#pragma once

#include <nlohmann/json.hpp>

#include "engine/table_look.h"
#include "formats/image_file.h"

namespace tonemill {

// What the page's side panels show.

/// Its size, layers, LightMix lights, and the frames of its sequence.
nlohmann::json describe_picture(const ImageFile& image, const ImportOptions& corona, const InputFiles& files);

/// The page's LightMix controls, if any, as `--corona` takes them.
Names light_mix_settings(const nlohmann::json& lights);

/// The encoded colour that a look gives for greys, and the range of stops that they span.
nlohmann::json tone_curve(const Look& look, const PointwiseOptions& options, const InputFiles& files);

/// The curve that a stage draws through points, evenly from 0 to 1.
nlohmann::json point_curve(const std::string& type, const std::string& name, const Numbers& points);

}  // namespace tonemill
