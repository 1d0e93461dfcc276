#pragma once

#include <functional>
#include <map>
#include <string>
#include <string_view>

namespace tonemill::test {

/// Each reads any bytes as far as a user's job would, and may throw an `Error` and nothing else.
const std::map<std::string, std::function<void(std::string_view)>>& fuzz_targets();

}  // namespace tonemill::test
