#pragma once

#include "backends/shader/language.h"
#include "graph/value.h"

namespace tonemill::shader {

/// Defines the function for an instruction that languages lack, or have with another meaning, and returns its
/// name. A table read gets the name of a function from an entry's index to its colour.
std::string define_instruction(Functions& functions, const Node& node, const std::string& table_entry);

}  // namespace tonemill::shader
