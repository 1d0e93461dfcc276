#include "core/paths.h"

#include <glob.h>

#include <algorithm>
#include <memory>

namespace tonemill {

Path absolute_path(const Path& path) { return std::filesystem::absolute(path); }

Path real_path(const Path& path, std::error_code& error) {
  const Path whole = std::filesystem::absolute(path, error);
  // The library follows no link once a name is missing, although ".." may lead back from there to one.
  Path real;
  for (const Path& name : whole) {
    real /= name;
    if (name == "..") real = std::filesystem::weakly_canonical(real, error);
    if (error) return {};
  }
  return error ? Path() : std::filesystem::weakly_canonical(real, error);
}

Path case_folded(const Path& path) { return path; }

Path network_share_of(const Path& /*path*/) { return {}; }

std::vector<Path> names_in(const Path& folder, std::error_code& error) {
  std::vector<Path> names;
  for (const auto& entry : std::filesystem::directory_iterator(folder.empty() ? "." : folder, error))
    names.push_back(entry.path().filename());
  std::ranges::sort(names);
  return names;
}

std::vector<Path> matching_files(const std::string& pattern) {
  glob_t found{};
  const std::unique_ptr<glob_t, decltype(&globfree)> owner(&found, globfree);
  std::vector<Path> files;
  if (glob(pattern.c_str(), GLOB_MARK, nullptr, &found) == 0)
    files.assign(found.gl_pathv, found.gl_pathv + found.gl_pathc);
  std::erase_if(files, [](const Path& path) { return !path.has_filename(); });
  return files;
}

}  // namespace tonemill
