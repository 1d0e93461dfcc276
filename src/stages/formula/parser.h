#pragma once

// A user's expression as a `Value`. docs/formula.md has the language.

#include <functional>
#include <optional>
#include <string>

#include "core/signal.h"
#include "stages/formula/tokens.h"
#include "stages/parameter.h"

namespace tonemill::formula {

inline constexpr std::size_t max_characters = 4000;
inline constexpr int max_nesting = 32;
/// Of operations that each need the last.
inline constexpr int max_chain = 128;
inline constexpr std::size_t max_sliders = 32;

/// A name that is used and not defined, or defined by `slider(...)`.
struct Slider {
  Token name;
  std::optional<double> initial = {};
  std::optional<Range> range = {};
  Names other_names = {};  ///< Those that it may be a mistake for.
};

/// `slider` is asked once for each. A mistake is an error that names its column.
Value parse(std::string_view text, const Value& colour, const Primaries& primaries,
            const std::function<Value(const Slider&)>& slider);

}  // namespace tonemill::formula
