#pragma once

// DCX, the compression wrapper around FromSoftware's files.

#include <string>
#include <string_view>

#include "core/files.h"

namespace tonemill {

inline constexpr std::string_view dcx_signature{"DCX\0", 4};
inline constexpr std::size_t max_game_file_mib = 512;

/// What is inside a DFLT or ZSTD wrapper. Anything with no wrapper comes back as it is.
std::string unwrap_dcx(std::string bytes);

/// As DFLT, with the header that WitchyBND recommends. Not tried in a game.
std::string wrap_dcx(std::string_view bytes);

/// In the wrapper that `like` has, if any.
std::string wrapped_like(std::string_view like, const std::string& bytes);

inline std::string read_game_file(const Path& path) { return unwrap_dcx(read_file(path, max_game_file_mib)); }

}  // namespace tonemill
