// The installer's helper: adds a folder to the user's PATH, or takes it out. NSIS's own strings end at 1024
// letters, and would cut a longer PATH short.
// Usage: user-path add|remove FOLDER

#include <windows.h>

#include <string>

namespace {

constexpr const wchar_t* key = L"Environment";
constexpr const wchar_t* variable = L"Path";

/// False if it is there and cannot be read.
bool read_path(std::wstring& path) {
  constexpr DWORD as_stored = RRF_RT_REG_SZ | RRF_RT_REG_EXPAND_SZ | RRF_NOEXPAND;
  DWORD bytes = 0;
  const LSTATUS status = RegGetValueW(HKEY_CURRENT_USER, key, variable, as_stored, nullptr, nullptr, &bytes);
  if (status != ERROR_SUCCESS) return status == ERROR_FILE_NOT_FOUND;
  path.resize(bytes / sizeof(wchar_t) + 1);
  if (RegGetValueW(HKEY_CURRENT_USER, key, variable, as_stored, nullptr, path.data(), &bytes) !=
      ERROR_SUCCESS)
    return false;
  path.resize(path.find(L'\0'));
  return true;
}

std::wstring without(const std::wstring& path, const std::wstring& folder) {
  std::wstring entries = L";" + path + L";";
  const std::wstring entry = L";" + folder + L";";
  if (const std::size_t at = entries.find(entry); at != std::wstring::npos)
    entries.erase(at, entry.size() - 1);
  return entries.size() > 1 ? entries.substr(1, entries.size() - 2) : L"";
}

bool write_path(const std::wstring& path) {
  if (path.empty()) return RegDeleteKeyValueW(HKEY_CURRENT_USER, key, variable) == ERROR_SUCCESS;
  const auto bytes = static_cast<DWORD>((path.size() + 1) * sizeof(wchar_t));
  return RegSetKeyValueW(HKEY_CURRENT_USER, key, variable, REG_EXPAND_SZ, path.c_str(), bytes) ==
         ERROR_SUCCESS;
}

}  // namespace

int wmain(int count, wchar_t** arguments) {
  std::wstring before;
  if (count != 3 || !read_path(before)) return 1;
  std::wstring after = without(before, arguments[2]);
  if (arguments[1] == std::wstring(L"add"))
    after += (after.empty() ? L"" : L";") + std::wstring(arguments[2]);
  if (after == before) return 0;
  if (!write_path(after)) return 1;
  SendMessageTimeoutW(HWND_BROADCAST, WM_SETTINGCHANGE, 0, reinterpret_cast<LPARAM>(key), SMTO_ABORTIFHUNG,
                      2000, nullptr);
  return 0;
}
