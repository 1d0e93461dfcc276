#pragma once

// The light of a Corona element, before its look: denoised, mixed from lights, and merged from several
// renders.

#include "engine/scene.h"
#include "formats/corona/elements.h"
#include "products/corona/merge.h"

namespace tonemill {

/// By name or layer, with `*` as a wildcard. LightMix can be asked of any file that has LightSelect elements.
std::vector<Element> choose_elements(const ImageFile& file, const Names& patterns);

/// As typed: a number or %CHANNEL. With none, the file's own weights if it has them, or else 1.
std::vector<RenderWeight> render_weights(const Names& paths, const Names& typed);

ImageFile open_element(const Names& paths, const std::vector<RenderWeight>& weights, const Element& element,
                       const Conf& conf, const InputOptions& options, const InputFiles& files);

}  // namespace tonemill
