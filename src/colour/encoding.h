#pragma once

#include "core/signal.h"
#include "graph/value.h"

namespace tonemill {

/// Linear light, in the signal's units, to its codes.
Value encode(const Value& linear, const Signal& signal);
Value decode(const Value& codes, const Signal& signal);

/// From one signal to another. Luminance is kept where either is absolute; otherwise 1 stays 1.
Value convert(const Value& c, const Signal& from, const Signal& to);

}  // namespace tonemill
