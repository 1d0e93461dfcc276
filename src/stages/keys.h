#pragma once

// Between a setting's keys, and as they are written.

#include "stages/parameter.h"

namespace tonemill {

/// Keys that lie closer than this make a jump.
inline constexpr double jump_width = 0.003;

/// Numbers move evenly from key to key, and anything else holds until the next. The ends hold too.
Setting value_at(const Keys& keys, double time, const Parameter& parameter);

/// With each value in the parameter's own form, or an error that says what is wrong.
Keys checked_keys(const Parameter& parameter, Keys keys);

/// From `1:0, 48:2.5`, in which a time and a colon stand before each value.
Keys parse_keys(const Parameter& parameter, std::string_view text);
std::string keys_as_typed(const Keys& keys);
/// As a look file spells them.
std::string keys_as_table(const Keys& keys);

}  // namespace tonemill
