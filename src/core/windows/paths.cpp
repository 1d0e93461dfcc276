#include "core/paths.h"

#include <algorithm>
#include <regex>

#include "core/windows/system.h"

namespace tonemill {
namespace {

/// \\?\C:\x is C:\x, and \\?\UNC\host\x is \\host\x. Anything else with that prefix is a device, and keeps
/// it.
std::wstring without_prefix(const std::wstring& path) {
  if (path.starts_with(LR"(\\?\UNC\)")) return LR"(\)" + path.substr(7);
  return path.starts_with(LR"(\\?\)") && path.size() > 5 && path[5] == L':' ? path.substr(4) : path;
}

/// Windows takes these for devices in every folder, whatever their extension.
bool is_device_name(const Path& name) {
  static const std::wregex device(
      L"(con|prn|aux|nul|conin\\$|conout\\$|(com|lpt)[0-9\u00B9\u00B2\u00B3]) *(\\..*)?", std::regex::icase);
  return name.native().size() < 64 && std::regex_match(name.native(), device);
}

bool is_a_files_name(const Path& whole) {
  const std::wstring& text = whole.native();
  const bool has_a_forbidden_letter = text.find_first_of(L"<>:\"|?*", 2) != std::wstring::npos;
  return !text.empty() && !text.starts_with(LR"(\\.\)") && !has_a_forbidden_letter &&
         std::ranges::none_of(whole, is_device_name);
}

/// Empty, with the cause in `GetLastError`, if it cannot be opened.
Path final_name_of(const Path& path) {
  const windows::Handle file = windows::owned(CreateFileW(
      path.c_str(), 0, windows::share_all, nullptr, OPEN_EXISTING, FILE_FLAG_BACKUP_SEMANTICS, nullptr));
  if (!file) return {};
  const std::wstring name = windows::text_from([&](wchar_t* text, DWORD size) {
    return GetFinalPathNameByHandleW(file.get(), text, size, VOLUME_NAME_DOS);
  });
  return name.empty() ? path : Path(without_prefix(name));  // Some RAM disks and cloud drives cannot say.
}

std::wregex regex_of_wildcards(const std::wstring& pattern) {
  std::wstring text;
  for (std::size_t i = 0; i < pattern.size(); ++i) {
    const std::size_t set_end = pattern[i] == L'[' ? pattern.find(L']', i + 2) : std::wstring::npos;
    if (set_end != std::wstring::npos) {
      const bool is_negated = pattern[i + 1] == L'!';
      const std::size_t first = i + (is_negated ? 2 : 1);
      text += (is_negated ? L"[^" : L"[") + pattern.substr(first, set_end + 1 - first);
      i = set_end;
    } else if (pattern[i] == L'*' || pattern[i] == L'?') {
      text += pattern[i] == L'*' ? L".*" : L".";
    } else {
      if (std::wstring_view(L"^$.+()[]{}|").find(pattern[i]) != std::wstring_view::npos) text += L'\\';
      text += pattern[i];
    }
  }
  return std::wregex(text);
}

/// Folders too. As in a POSIX shell, only a dot matches a name's first dot, so macOS's ._ files are left out.
std::vector<Path> matches_of(const Path& pattern) {
  std::error_code missing;
  if (pattern.empty() || exists(pattern, missing)) return {pattern};
  if (pattern.parent_path() == pattern) return {};
  const std::wstring wildcards = case_folded(pattern.filename()).native();
  const std::wregex regex = regex_of_wildcards(wildcards);
  std::vector<Path> found;
  for (const Path& folder : matches_of(pattern.parent_path())) {
    for (const Path& name : names_in(folder, missing)) {
      const bool is_hidden = name.native().starts_with(L'.') && !wildcards.starts_with(L'.');
      if (!is_hidden && std::regex_match(case_folded(name).native(), regex)) found.push_back(folder / name);
    }
  }
  return found;
}

}  // namespace

Path absolute_path(const Path& path) {
  const std::wstring typed = path.empty() ? L"." : without_prefix(path.native());
  return windows::text_from(
      [&](wchar_t* text, DWORD size) { return GetFullPathNameW(typed.c_str(), size, text, nullptr); });
}

Path real_path(const Path& path, std::error_code& error) {
  error.clear();
  Path existing = absolute_path(path);
  if (!is_a_files_name(existing)) {
    error = std::make_error_code(std::errc::invalid_argument);
    return {};
  }
  Path rest;
  for (;;) {
    if (const Path real = final_name_of(existing); !real.empty()) return rest.empty() ? real : real / rest;
    error = windows::last_error();
    const bool is_missing = error.value() == ERROR_FILE_NOT_FOUND || error.value() == ERROR_PATH_NOT_FOUND;
    if (!is_missing || !existing.has_relative_path()) return {};
    error.clear();
    rest = rest.empty() ? existing.filename() : existing.filename() / rest;
    existing = existing.parent_path();
  }
}

Path case_folded(const Path& path) {
  std::wstring text = path.native();
  CharLowerBuffW(text.data(), static_cast<DWORD>(text.size()));
  return text;
}

Path network_share_of(const Path& path) {
  const std::wstring whole = case_folded(absolute_path(path)).native();
  if (!whole.starts_with(LR"(\\)")) return {};
  const std::size_t host_end = whole.find(L'\\', 2);
  return whole.substr(0, host_end == std::wstring::npos ? host_end : whole.find(L'\\', host_end + 1));
}

std::vector<Path> names_in(const Path& folder, std::error_code& error) {
  error.clear();
  WIN32_FIND_DATAW entry{};
  HANDLE search = FindFirstFileExW((folder / "*").c_str(), FindExInfoBasic, &entry, FindExSearchNameMatch,
                                   nullptr, FIND_FIRST_EX_LARGE_FETCH);
  if (search == INVALID_HANDLE_VALUE) {
    if (GetLastError() != ERROR_FILE_NOT_FOUND) error = windows::last_error();  // Which an empty drive gives.
    return {};
  }
  const std::unique_ptr<void, decltype(&FindClose)> owner(search, FindClose);
  std::vector<Path> names;
  do {
    if (const Path name = entry.cFileName; name != "." && name != "..") names.push_back(name);
  } while (FindNextFileW(search, &entry) != 0);
  if (GetLastError() != ERROR_NO_MORE_FILES) error = windows::last_error();
  std::ranges::sort(names);
  return names;
}

std::vector<Path> matching_files(const std::string& pattern) try {
  std::vector<Path> files = matches_of(pattern);
  std::error_code unreadable;
  std::erase_if(files, [&](const Path& path) { return is_directory(path, unreadable); });
  return files;
} catch (const std::regex_error&) {  // Such as [z-a], which matches nothing.
  return {};
}

}  // namespace tonemill
