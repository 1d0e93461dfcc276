#pragma once

// Use these instead of std::filesystem's absolute, canonical, relative and directory_iterator. On Windows
// libstdc++'s take \\host\share for a folder of the current drive, follow no links, and stop at 260 letters.

#include <filesystem>
#include <string>
#include <system_error>
#include <vector>

namespace tonemill {

using Path = std::filesystem::path;

Path absolute_path(const Path& path);

/// Absolute, with links followed as far as they exist. On Windows a device's name, an alternate stream or a
/// letter that no file's name can have is an error.
Path real_path(const Path& path, std::error_code& error);

/// Equal for two names of one file, even one that is yet to be made. It is for comparing, not for showing.
Path settled(const Path& path);
/// In lower case, where names differ by more than that.
Path case_folded(const Path& path);

/// \\host\share, in lower case, for a path on another machine that is named so. Otherwise empty. It touches
/// no file.
Path network_share_of(const Path& path);

/// `path` as a file in `folder` would name it.
Path resolved_against(const Path& folder, const Path& path);
/// The reverse: relative if it can be, and with forward slashes, so that every system reads it.
std::string portable_name(const Path& path, const Path& folder);
std::string with_forward_slashes(const Path& path);

/// The names in it, sorted. An empty path is the current folder.
std::vector<Path> names_in(const Path& folder, std::error_code& error);

/// The files, but not folders, that a POSIX shell would find for a pattern with `*`, `?` or `[]`. Sorted.
std::vector<Path> matching_files(const std::string& pattern);

}  // namespace tonemill
