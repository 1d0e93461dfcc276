#pragma once

#include <optional>

#include "formats/deflate.h"

namespace tonemill {

/// Deflates without looking for matches, other than runs of zeros. On the noise that a dithered photograph
/// leaves after PNG's filter, that is several times quicker than ISA-L and no larger. Gives nothing for bytes
/// that repeat in other ways. The result is a piece, as `Deflated` has it.
std::optional<Buffer> deflate_noise(ConstBytes bytes, bool is_last);

}  // namespace tonemill
