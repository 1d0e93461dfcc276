#pragma once

// A look's stages as the operators of Corona's stack.

#include "products/corona/operators.h"

namespace tonemill {

CoronaOperator::Field field_of(const OperatorMapping::Field& mapping, const Step& step);

/// Adds its name to `assumed` if no real file with it has been seen.
CoronaOperator operator_of(const Step& step, const std::vector<CoronaOperator>& base, Names& assumed);

/// Gives numbers of their own to operators that are new or copied.
void number_operators(std::vector<CoronaOperator>& stack);

}  // namespace tonemill
