#include "core/platform.h"

#include <fcntl.h>
#include <io.h>
#include <malloc.h>

#include <algorithm>
#include <array>
#include <atomic>
#include <chrono>
#include <random>
#include <thread>

#include "core/digest.h"
#include "core/fail.h"
#include "core/windows/system.h"

// These need windows.h before them.
#include <objbase.h>
#include <shellapi.h>

extern "C" BYTE* NTAPI RtlGetCurrentPeb();  // NOLINT(readability-identifier-naming): it is ntdll's.

namespace tonemill {
namespace {

constexpr const char* held_by_another = "another program has it open; close it there and try again";

std::atomic<bool> interrupted = false;

BOOL WINAPI note_interrupt(DWORD event) {
  const bool is_first = !interrupted.exchange(true);
  // The process ends as soon as this returns from a closed window, so the files in hand get what time there
  // is.
  if (event != CTRL_C_EVENT && event != CTRL_BREAK_EVENT) Sleep(INFINITE);
  return is_first ? TRUE : FALSE;
}

/// The manifest asks for them too, but is heeded only where an administrator has allowed it. This sets the
/// flag that the loader would, as Go's runtime does.
void allow_long_paths() {
  constexpr std::size_t flags_offset = 3;
  constexpr BYTE is_long_path_aware = 0x80;
  RtlGetCurrentPeb()[flags_offset] |= is_long_path_aware;
}

/// Null if it is not a console.
HANDLE console_of(std::FILE* stream) {
  auto* handle =
      reinterpret_cast<HANDLE>(_get_osfhandle(_fileno(stream)));  // NOLINT(performance-no-int-to-ptr)
  DWORD mode = 0;
  return GetConsoleMode(handle, &mode) != 0 ? handle : nullptr;
}

Path file_of(HMODULE module) {
  return windows::text_from(
      [&](wchar_t* text, DWORD size) { return GetModuleFileNameW(module, text, size); });
}

/// A move is refused with "access denied" both for a file that is open and for one that may not be touched.
bool is_held(const Path& path) {
  const windows::Handle alone =
      windows::owned(CreateFileW(path.c_str(), GENERIC_READ, 0, nullptr, OPEN_EXISTING, 0, nullptr));
  return !alone && GetLastError() == ERROR_SHARING_VIOLATION;
}

}  // namespace

void set_up_process() {
  allow_long_paths();
  for (std::FILE* stream : {stdin, stdout, stderr}) _setmode(_fileno(stream), _O_BINARY);
  SetErrorMode(SEM_FAILCRITICALERRORS);  // An empty card reader is an error, not a dialog.
}

std::shared_ptr<std::byte> allocate_bytes(std::size_t size) {
  void* memory = _aligned_malloc(std::max<std::size_t>(size, 1), 64);
  if (memory == nullptr) throw std::bad_alloc();
  return {static_cast<std::byte*>(memory), _aligned_free};
}

std::FILE* open_stream(const Path& path, const char* mode) {
  return _wfopen(path.c_str(), (windows::wide(mode) + L"N").c_str());
}

bool seek_stream(std::FILE* stream, std::uint64_t offset) {
  return _fseeki64(stream, static_cast<std::int64_t>(offset), SEEK_SET) == 0;
}

std::string last_stream_error() {
  const bool is_locked =
      errno == EACCES && (_doserrno == ERROR_SHARING_VIOLATION || _doserrno == ERROR_LOCK_VIOLATION);
  return is_locked ? held_by_another : std::generic_category().message(errno);
}

void start_writeback(std::FILE* /*stream*/) {}

std::optional<std::string> replace_file(const Path& from, const Path& to) {
  // Virus scanners and Explorer's thumbnails hold a new file for a moment.
  constexpr int tries = 20;
  std::error_code error;
  for (int i = 0; i < tries; ++i) {
    if (MoveFileExW(from.c_str(), to.c_str(), MOVEFILE_REPLACE_EXISTING) != 0) return std::nullopt;
    error = windows::last_error();
    if (error.value() != ERROR_ACCESS_DENIED && error.value() != ERROR_SHARING_VIOLATION) break;
    std::this_thread::sleep_for(std::chrono::milliseconds(50));
  }
  return is_held(to) || is_held(from) ? held_by_another : error.message();
}

std::string file_stamp(const Path& path) {
  // Through a handle, since a folder's entry can lag behind its file, and does not follow a link.
  const windows::Handle file = windows::owned(CreateFileW(
      path.c_str(), 0, windows::share_all, nullptr, OPEN_EXISTING, FILE_FLAG_BACKUP_SEMANTICS, nullptr));
  BY_HANDLE_FILE_INFORMATION facts{};
  if (!file || GetFileInformationByHandle(file.get(), &facts) == 0) return "missing";
  const auto joined = [](DWORD high, DWORD low) { return std::uint64_t{high} << 32 | low; };
  return fmt::format("{} {}", joined(facts.nFileSizeHigh, facts.nFileSizeLow),
                     joined(facts.ftLastWriteTime.dwHighDateTime, facts.ftLastWriteTime.dwLowDateTime));
}

// An alternate stream could hold a mark, but makes Explorer warn whenever the file is copied to a memory
// stick.
bool set_file_mark(const Path& /*path*/, const std::string& /*mark*/) { return false; }
std::string file_mark(const Path& /*path*/) { return {}; }

void hide_file(const Path& path) { SetFileAttributesW(path.c_str(), FILE_ATTRIBUTE_HIDDEN); }

Path make_private_folder() {
  std::random_device random;  // Each user has a temporary folder that others cannot enter.
  const Path folder =
      std::filesystem::temp_directory_path() / fmt::format("tonemill-{:08x}{:08x}", random(), random());
  if (CreateDirectoryW(folder.c_str(), nullptr) == 0)
    fail("cannot make {}: {}", folder.string(), windows::last_error().message());
  std::error_code never;
  return real_path(folder, never);
}

Path home_folder() {
  const wchar_t* home = _wgetenv(L"USERPROFILE");
  return home != nullptr ? home : L"";
}

Path state_folder() {
  const wchar_t* local = _wgetenv(L"LOCALAPPDATA");
  return local != nullptr ? Path(local) : home_folder() / "AppData" / "Local";
}

std::vector<Path> drive_roots() {
  std::vector<Path> roots;
  const DWORD drives = GetLogicalDrives();
  for (int i = 0; i < 26; ++i) {
    if ((drives >> i & 1) != 0) roots.emplace_back(fmt::format("{:c}:\\", 'A' + i));
  }
  return roots;
}

Path own_program() { return file_of(nullptr); }

Path own_module() {
  HMODULE module = nullptr;
  GetModuleHandleExA(GET_MODULE_HANDLE_EX_FLAG_FROM_ADDRESS | GET_MODULE_HANDLE_EX_FLAG_UNCHANGED_REFCOUNT,
                     held_by_another, &module);
  return file_of(module);
}

void* library_function(const std::string& name, int /*major_version*/, const char* function) {
  const Path path = own_module().parent_path() / ("lib" + name + ".dll");
  HMODULE library =
      LoadLibraryExW(path.c_str(), nullptr, LOAD_LIBRARY_SEARCH_DLL_LOAD_DIR | LOAD_LIBRARY_SEARCH_SYSTEM32);
  return library != nullptr ? reinterpret_cast<void*>(GetProcAddress(library, function)) : nullptr;
}

int own_process_id() { return static_cast<int>(GetCurrentProcessId()); }

bool is_running(int process_id) {
  const windows::Handle process = windows::owned(OpenProcess(SYNCHRONIZE, FALSE, process_id));
  return process ? WaitForSingleObject(process.get(), 0) == WAIT_TIMEOUT
                 : GetLastError() == ERROR_ACCESS_DENIED;
}

const std::string& machine_key() {
  static const std::string key = [] {
    std::array<wchar_t, 256> host{};
    auto size = static_cast<DWORD>(host.size());
    GetComputerNameExW(ComputerNamePhysicalDnsHostname, host.data(), &size);
    return Digest().add_all(host).text().substr(0, 8);
  }();
  return key;
}

void catch_interrupts() { SetConsoleCtrlHandler(note_interrupt, TRUE); }

bool was_interrupted() { return interrupted; }

bool standard_error_is_terminal() { return console_of(stderr) != nullptr; }

bool write_text_to(std::FILE* stream, std::string_view text) {
  HANDLE console = console_of(stream);
  if (console == nullptr)
    return std::fwrite(text.data(), 1, text.size(), stream) == text.size() && std::fflush(stream) == 0;
  // Whatever the console's code page is.
  const std::wstring letters = windows::wide(text);
  DWORD written = 0;
  return letters.empty() ||
         WriteConsoleW(console, letters.data(), static_cast<DWORD>(letters.size()), &written, nullptr) != 0;
}

bool has_terminal_of_its_own() {
  std::array<DWORD, 2> processes{};
  return console_of(stdin) != nullptr && GetConsoleProcessList(processes.data(), processes.size()) == 1;
}

void open_in_browser(const std::string& address) {
  std::thread([url = windows::wide(address)] {
    CoInitializeEx(nullptr, COINIT_APARTMENTTHREADED | COINIT_DISABLE_OLE1DDE);
    ShellExecuteW(nullptr, L"open", url.c_str(), nullptr, nullptr, SW_SHOWNORMAL);
    CoUninitialize();
  }).detach();
}

}  // namespace tonemill
