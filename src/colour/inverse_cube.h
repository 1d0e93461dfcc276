#pragma once

#include <functional>
#include <vector>

#include "graph/value.h"

namespace tonemill {

/// For a grade from 0 to 1: a cube of the colours that come nearest to giving each entry's own. `uniforms`
/// are read once the grade has been called.
SharedTable inverse_cube(const std::function<Value(const Value&)>& grade,
                         const std::vector<double>& uniforms);

}  // namespace tonemill
