#include "core/paths.h"

#include <algorithm>

namespace tonemill {

Path settled(const Path& path) {
  std::error_code error;
  const Path real = real_path(path, error);
  return case_folded(error ? path : real);
}

Path resolved_against(const Path& folder, const Path& path) {
  return path.has_root_path() ? path : folder / path;
}

std::string with_forward_slashes(const Path& path) {
  std::string text = path.string();
  std::ranges::replace(text, static_cast<char>(Path::preferred_separator), '/');
  return text;
}

std::string portable_name(const Path& path, const Path& folder) {
  std::error_code error;
  const Path file = real_path(path, error);
  if (error) return with_forward_slashes(absolute_path(path));
  const Path base = real_path(folder / ".", error);
  const bool share_a_root = !error && network_share_of(file) == network_share_of(base);
  const Path relative = share_a_root ? file.lexically_relative(base) : Path();
  return with_forward_slashes(relative.empty() ? file : relative);
}

}  // namespace tonemill
