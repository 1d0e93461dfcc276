#pragma once

#include <string_view>

#include "core/files.h"
#include "look/look.h"

namespace tonemill {

inline constexpr std::size_t max_look_file_mib = 4;

/// `name` is for messages. The files that the look names are relative to `folder`.
Look parse_look(std::string_view text, const std::string& name, const Path& folder = {});

/// A look file that will stand in `folder`, with the keys that were given.
std::string look_as_text(const Look& look, const Path& folder);

Names built_in_look_names();
Look built_in_look(std::string_view name);

}  // namespace tonemill
