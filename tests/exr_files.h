#pragma once

// Test files, written by OpenEXR itself.

#include <OpenEXR/ImfChannelList.h>
#include <OpenEXR/ImfHeader.h>

#include <functional>

#include "core/files.h"
#include "core/text.h"

namespace tonemill::test {

/// A sample of the `index`th channel in the order given, at a place in the data window from its corner.
using Sampler = std::function<double(int x, int y, int index)>;

void write_test_exr(const Path& path, Imf::Header header, const Names& channels, const Sampler& sample,
                    Imf::PixelType type = Imf::FLOAT);

/// RGB or RGBA, one value to a channel.
void write_flat_exr(const Path& path, const std::vector<double>& values, int width = 4, int height = 4);

}  // namespace tonemill::test
