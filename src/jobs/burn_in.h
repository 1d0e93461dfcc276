#pragma once

#include "engine/pipeline.h"

namespace tonemill {

/// The same sink, for a picture that has in its bottom left corner what `OutputOptions::burn_in` asks for.
Sink with_burn_in(Sink sink, const Names& wanted, const Path& source, std::optional<FrameNumber> frame);

}  // namespace tonemill
