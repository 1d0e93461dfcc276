#include "core/process.h"

#include <algorithm>
#include <array>
#include <vector>

#include "core/fail.h"
#include "core/platform.h"
#include "core/windows/system.h"

namespace tonemill {
namespace {

using windows::Handle;
using windows::owned;

/// So that the C runtime's parser gives it back: backslashes are doubled only before a quote.
std::wstring quoted_argument(const std::string& word) {
  std::wstring text = L"\"";
  std::size_t backslashes = 0;
  for (const wchar_t letter : windows::wide(word)) {
    if (letter == L'"') text.append(backslashes + 1, L'\\');
    backslashes = letter == L'\\' ? backslashes + 1 : 0;
    text += letter;
  }
  return text.append(backslashes, L'\\') + L'"';
}

/// Beside Tonemill, or on the PATH. Windows would also try the current folder, which may be a download, and a
/// batch file would read its arguments as commands.
Path find_program(const Path& name) {
  if (name.has_parent_path()) return name;
  const std::wstring path = windows::text_from(
      [](wchar_t* text, DWORD size) { return GetEnvironmentVariableW(L"PATH", text, size); });
  const std::wstring folders = own_module().parent_path().native() + L";" + path;
  return windows::text_from([&](wchar_t* text, DWORD size) {
    return SearchPathW(folders.c_str(), name.c_str(), L".exe", size, text, nullptr);
  });
}

SECURITY_ATTRIBUTES inheritable() { return {sizeof(SECURITY_ATTRIBUTES), nullptr, TRUE}; }

/// It stays in memory if there is room, and goes with its last handle.
Handle scratch_file() {
  std::array<wchar_t, MAX_PATH> name{};
  if (GetTempFileNameW(std::filesystem::temp_directory_path().c_str(), L"tnm", 0, name.data()) == 0)
    return owned(nullptr);
  SECURITY_ATTRIBUTES attributes = inheritable();
  return owned(CreateFileW(name.data(), GENERIC_READ | GENERIC_WRITE, windows::share_all, &attributes,
                           CREATE_ALWAYS, FILE_ATTRIBUTE_TEMPORARY | FILE_FLAG_DELETE_ON_CLOSE, nullptr));
}

DWORD piece_of(std::size_t size) { return static_cast<DWORD>(std::min(size, std::size_t{1} << 20)); }

std::string contents_of(const Handle& file) {
  LARGE_INTEGER size{};
  GetFileSizeEx(file.get(), &size);
  SetFilePointer(file.get(), 0, nullptr, FILE_BEGIN);
  std::string bytes(size.QuadPart, 0);
  std::size_t done = 0;
  for (DWORD count = 1; done < bytes.size() && count > 0; done += count)
    ReadFile(file.get(), &bytes[done], piece_of(bytes.size() - done), &count, nullptr);
  bytes.resize(done);
  return bytes;
}

/// What is in it ends when we do, and shows no dialog if it crashes.
Handle new_job() {
  Handle job = owned(CreateJobObjectW(nullptr, nullptr));
  JOBOBJECT_EXTENDED_LIMIT_INFORMATION limits{};
  limits.BasicLimitInformation.LimitFlags =
      JOB_OBJECT_LIMIT_KILL_ON_JOB_CLOSE | JOB_OBJECT_LIMIT_DIE_ON_UNHANDLED_EXCEPTION;
  SetInformationJobObject(job.get(), JobObjectExtendedLimitInformation, &limits, sizeof limits);
  return job;
}

/// It inherits its three streams alone, so it does not hold open the input of one that another thread starts.
Handle start_program(const Path& program, const Names& command, std::array<HANDLE, 3> streams) {
  std::wstring line;
  for (const std::string& word : command) line += (line.empty() ? L"" : L" ") + quoted_argument(word);
  SIZE_T list_bytes = 0;
  InitializeProcThreadAttributeList(nullptr, 1, 0, &list_bytes);
  std::vector<std::byte> list(list_bytes);
  STARTUPINFOEXW start{};
  start.StartupInfo.cb = sizeof start;
  start.StartupInfo.dwFlags = STARTF_USESTDHANDLES;
  start.StartupInfo.hStdInput = streams[0];
  start.StartupInfo.hStdOutput = streams[1];
  start.StartupInfo.hStdError = streams[2];
  start.lpAttributeList = reinterpret_cast<LPPROC_THREAD_ATTRIBUTE_LIST>(list.data());
  InitializeProcThreadAttributeList(start.lpAttributeList, 1, 0, &list_bytes);
  UpdateProcThreadAttribute(start.lpAttributeList, 0, PROC_THREAD_ATTRIBUTE_HANDLE_LIST, streams.data(),
                            sizeof streams, nullptr, nullptr);
  PROCESS_INFORMATION started{};
  const DWORD flags =
      EXTENDED_STARTUPINFO_PRESENT | DETACHED_PROCESS;  // With no console, it hears no Ctrl-C.
  const bool has_started = CreateProcessW(program.c_str(), line.data(), nullptr, nullptr, TRUE, flags,
                                          nullptr, nullptr, &start.StartupInfo, &started) != 0;
  const std::error_code error = windows::last_error();
  DeleteProcThreadAttributeList(start.lpAttributeList);
  if (!has_started) fail("cannot start {}: {}", command[0], error.message());
  CloseHandle(started.hThread);
  return owned(started.hProcess);
}

/// Whether cmd or PowerShell would read more than text in it, even between double quotes.
bool needs_single_quotes(const std::string& word) {
  return word.find_first_of("\"%!$`") != std::string::npos || word.ends_with('\\') ||
         windows::wide(word).find_first_of(L"\u201C\u201D\u201E") != std::wstring::npos;
}

std::string shell_word(const std::string& word) {
  const auto is_plain = [](unsigned char letter) {
    return letter < 128 &&
           (std::isalnum(letter) != 0 ||
            std::string_view("+-./:=_\\").find(static_cast<char>(letter)) != std::string_view::npos);
  };
  if (!word.empty() && std::ranges::all_of(word, is_plain)) return word;
  if (!needs_single_quotes(word)) return '"' + word + '"';
  std::wstring inner;  // PowerShell takes curly quotes for straight ones.
  for (const wchar_t letter : windows::wide(word))
    inner.append(letter == L'\'' || (letter >= L'\u2018' && letter <= L'\u201B') ? 2 : 1, letter);
  return "'" + Path(inner).string() + "'";
}

}  // namespace

struct Process::State {
  std::optional<int> most_processor_seconds;
  Handle output = scratch_file();
  Handle errors = scratch_file();
  Handle job = new_job();
  Handle channel = owned(nullptr);
  Handle process = owned(nullptr);
};

Process::Process(const Names& command, std::optional<int> most_processor_seconds, Flow flow)
    : name_(command[0]), state_(std::make_unique<State>(State{most_processor_seconds})) {
  const Path program = find_program(name_);
  if (program.empty()) fail("cannot start {}: it is not installed, or not on the PATH", name_);
  HANDLE theirs = nullptr;
  HANDLE ours = nullptr;
  if (!state_->output || !state_->errors || CreatePipe(&theirs, &ours, nullptr, piece_of(SIZE_MAX)) == 0)
    fail("cannot start {}: {}", name_, windows::last_error().message());
  if (flow == Flow::from_it) std::swap(theirs, ours);
  const Handle their_end = owned(theirs);
  state_->channel = owned(ours);
  SetHandleInformation(theirs, HANDLE_FLAG_INHERIT, HANDLE_FLAG_INHERIT);
  std::array<HANDLE, 3> streams{theirs, state_->output.get(), state_->errors.get()};
  if (flow == Flow::from_it)
    std::swap(streams[0], streams[1]);  // The file is empty, so it serves as no input.
  state_->process = start_program(program, command, streams);
  AssignProcessToJobObject(state_->job.get(), state_->process.get());
}

Process::~Process() {
  if (TerminateProcess(state_->process.get(), 1) != 0) WaitForSingleObject(state_->process.get(), INFINITE);
}

bool Process::send(std::string_view bytes) {
  for (DWORD sent = 0; !bytes.empty(); bytes.remove_prefix(sent)) {
    if (WriteFile(state_->channel.get(), bytes.data(), piece_of(bytes.size()), &sent, nullptr) == 0)
      return false;
  }
  return true;
}

std::size_t Process::read(std::span<char> into) {
  std::size_t done = 0;
  for (DWORD count = 0; done < into.size(); done += count) {
    if (ReadFile(state_->channel.get(), &into[done], piece_of(into.size() - done), &count, nullptr) == 0)
      break;
  }
  return done;
}

Process::Ending Process::wait() {
  constexpr DWORD first_crash_status = 0xC0000000;  // NTSTATUS errors. ffmpeg's own negative ones lie above.
  constexpr DWORD last_crash_status = 0xC0FFFFFF;
  state_->channel.reset();
  const Handle& process = state_->process;
  const std::optional<int> limit = state_->most_processor_seconds;
  // By the clock, with room for a busy machine, since wine cannot say how much another process has used.
  constexpr DWORD ms_for_a_processor_second = 5000;
  if (WaitForSingleObject(process.get(), limit ? *limit * ms_for_a_processor_second : INFINITE) ==
      WAIT_TIMEOUT)
    return {Ending::Kind::out_of_time, {}, {}, "it ran out of time"};
  DWORD status = 1;
  GetExitCodeProcess(process.get(), &status);
  Ending ending{status == 0 ? Ending::Kind::succeeded : Ending::Kind::failed, contents_of(state_->output),
                contents_of(state_->errors)};
  if (status >= first_crash_status && status <= last_crash_status) {
    ending.kind = Ending::Kind::crashed;
    ending.cause = fmt::format("it crashed with the status {:#X}", status);
  }
  return ending;
}

bool is_installed(const std::string& program) { return !find_program(program).empty(); }

std::string how_to_get_ffmpeg() {
  return "run winget install ffmpeg and open a new terminal, or put ffmpeg.exe beside tonemill.exe";
}

Names jpeg_xr_decoder_command() {
  const Path module = own_module();  // The program may have been renamed. The library has it as a neighbour.
  const Path neighbour = module.parent_path() / "tonemill.exe";
  if (!exists(neighbour) && module != own_program())
    fail("JPEG XR is decoded by tonemill.exe, which belongs beside {}", module.string());
  return {(exists(neighbour) ? neighbour : module).string(), jpeg_xr_decoder_argument};
}

std::string shell_words(const Names& command) {
  Names words(command.size());
  std::ranges::transform(command, words.begin(), shell_word);
  // Only PowerShell knows single quotes. It takes this mark for "run", and cmd refuses the line.
  const bool is_for_powershell =
      command.size() > 1 &&
      std::ranges::any_of(words, [](const std::string& word) { return word.starts_with('\''); });
  return (is_for_powershell ? "& " : "") + join(words, " ");
}

}  // namespace tonemill
