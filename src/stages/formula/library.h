#pragma once

#include <functional>
#include <map>
#include <string>
#include <vector>

#include "graph/value.h"

namespace tonemill::formula {

struct Function {
  std::size_t argument_count;
  std::function<Value(const std::vector<Value>&)> call;
};

/// What a formula can call, by name.
const std::map<std::string, Function, std::less<>>& functions();

}  // namespace tonemill::formula
