#pragma once

#include <string_view>

#include "core/files.h"
#include "look/look.h"

namespace tonemill {

/// `name` is for messages. The files that the look names are relative to `folder`.
Look parse_look(std::string_view text, const std::string& name, const Path& folder = {});

/// By default, `folder` is its own.
Look read_look_file(const Path& path, const std::optional<Path>& folder = {});

/// A look file that will stand in `folder`, with the keys that were given.
std::string look_as_text(const Look& look, const Path& folder);

Names built_in_look_names();
Look built_in_look(std::string_view name);

}  // namespace tonemill
