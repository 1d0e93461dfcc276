#pragma once

#include <variant>

#include "formats/corona/conf.h"
#include "formats/image_file.h"

namespace tonemill {

/// How much one of several renders of a picture counts: a number, or the name of a channel.
using RenderWeight = std::variant<double, std::string>;

/// Writes the weighted mean of every channel of single-part files, under the first one's header with
/// `attributes` changed. A channel that served as a weight gets the weights' sum.
void write_merged_exr(AtomicFile& file, const Names& paths, const std::vector<RenderWeight>& weights,
                      const std::vector<Conf::Property>& attributes);

}  // namespace tonemill
