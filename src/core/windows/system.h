#pragma once

#include <windows.h>

#include <memory>
#include <string>
#include <string_view>
#include <system_error>

namespace tonemill::windows {

using Handle = std::unique_ptr<void, decltype(&CloseHandle)>;

/// Null for either of the ways in which Windows says that there is none.
inline Handle owned(HANDLE handle) {
  return {handle == INVALID_HANDLE_VALUE ? nullptr : handle, CloseHandle};
}

inline constexpr DWORD share_all = FILE_SHARE_READ | FILE_SHARE_WRITE | FILE_SHARE_DELETE;
inline constexpr DWORD longest_path = 32768;

inline std::wstring wide(std::string_view utf8) {
  const auto size = static_cast<int>(utf8.size());
  std::wstring text(utf8.size(), 0);
  text.resize(MultiByteToWideChar(CP_UTF8, 0, utf8.data(), size, text.data(), size));
  return text;
}

/// For a call that fills a buffer and returns the length, or 0 if it fails.
template <class Fill>
std::wstring text_from(const Fill& fill) {
  std::wstring text(MAX_PATH, 0);
  DWORD length = fill(text.data(), MAX_PATH);
  if (length >= MAX_PATH) {
    text.resize(longest_path);
    length = fill(text.data(), longest_path);
  }
  text.resize(length < text.size() ? length : 0);
  return text;
}

inline std::error_code last_error() { return {static_cast<int>(GetLastError()), std::system_category()}; }

}  // namespace tonemill::windows
