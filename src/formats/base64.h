#pragma once

#include <string>
#include <string_view>

namespace tonemill {

std::string from_base64(std::string_view text);
/// On one line.
std::string to_base64(std::string_view bytes);

}  // namespace tonemill
