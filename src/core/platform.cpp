#include "core/platform.h"

#include <fcntl.h>
#include <glob.h>
#include <malloc.h>
#include <spawn.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <atomic>
#include <csignal>
#include <cstdlib>
#include <new>

#include "core/fail.h"
#include "core/files.h"
#include "core/process.h"

namespace tonemill {
namespace {

using namespace std::string_view_literals;

std::atomic<bool> interrupted = false;

/// All that was written to a temporary file, by another process.
std::string text_of(std::FILE* file) {
  std::string text(std::max<off_t>(lseek(fileno(file), 0, SEEK_END), 0), 0);
  std::rewind(file);
  text.resize(std::fread(text.data(), 1, text.size(), file));
  return text;
}

}  // namespace

std::shared_ptr<std::byte> allocate_bytes(std::size_t size) {
  // Faulting a whole frame in 4 KiB at a time costs more than rendering it.
  constexpr std::size_t huge_page = std::size_t{2} << 20;
  const bool large = size >= 2 * huge_page;
  void* memory = nullptr;
  if (posix_memalign(&memory, large ? huge_page : 64, std::max<std::size_t>(size, 1)) != 0) {
    throw std::bad_alloc();
  }
  if (large) madvise(memory, size, MADV_HUGEPAGE);
  return {static_cast<std::byte*>(memory), std::free};
}

void keep_freed_memory() {
  mallopt(M_MMAP_THRESHOLD, 4 << 20);
  mallopt(M_TRIM_THRESHOLD, 32 << 20);
}

void start_writeback(std::FILE* file) { sync_file_range(fileno(file), 0, 0, SYNC_FILE_RANGE_WRITE); }

std::vector<Path> matching_files(const std::string& pattern) {
  glob_t found{};
  const std::unique_ptr<glob_t, decltype(&globfree)> owner(&found, globfree);
  std::vector<Path> files;
  if (glob(pattern.c_str(), GLOB_MARK, nullptr, &found) == 0)
    files.assign(found.gl_pathv, found.gl_pathv + found.gl_pathc);
  std::erase_if(files, [](const Path& path) { return !path.has_filename(); });
  return files;
}

Path own_program() { return std::filesystem::read_symlink("/proc/self/exe"); }

Path make_private_folder() {
  std::string name = std::filesystem::temp_directory_path() / "tonemill-XXXXXX";
  if (mkdtemp(name.data()) == nullptr)
    fail("cannot make {}: {}", name, std::generic_category().message(errno));
  return std::filesystem::canonical(name);
}

void open_in_browser(const std::string& address) {
  if (std::getenv("DISPLAY") == nullptr && std::getenv("WAYLAND_DISPLAY") == nullptr) return;
  try {
    Process({"setsid", "--fork", "xdg-open", address})
        .finish();          // Apart, so that our Ctrl-C spares the browser.
  } catch (const Error&) {  // The address has been printed.
  }
}

bool standard_error_is_terminal() { return isatty(STDERR_FILENO) == 1; }

void catch_interrupts() {
  struct sigaction action {};
  action.sa_handler = [](int) { interrupted = true; };
  action.sa_flags = static_cast<int>(SA_RESETHAND | SA_RESTART);
  for (const int signal : {SIGINT, SIGTERM}) sigaction(signal, &action, nullptr);
}

bool was_interrupted() { return interrupted; }

std::optional<std::string> run_in_a_copy(const std::function<std::string()>& work) {
  // A mark ends the reply, since a host that ignores SIGCHLD leaves us no exit status.
  constexpr std::string_view done = "\0all done"sv, refused = "\0refused."sv;
  const FileHandle reply(fdopen(memfd_create("tonemill", MFD_CLOEXEC), "w+b"), std::fclose);
  const pid_t copy = reply ? fork() : -1;
  if (copy < 0) fail("cannot start a process: {}", std::generic_category().message(errno));
  if (copy == 0) {
    const rlimit no_core{};
    setrlimit(RLIMIT_CORE, &no_core);
    for (const int stream : {STDOUT_FILENO, STDERR_FILENO}) dup2(open("/dev/null", O_WRONLY), stream);
    for (const int fault : {SIGSEGV, SIGBUS, SIGFPE, SIGABRT}) std::signal(fault, SIG_DFL);
    const auto answer = [&](std::string_view bytes, std::string_view mark) {
      for (const std::string_view part : {bytes, mark}) std::fwrite(part.data(), 1, part.size(), reply.get());
      std::fflush(reply.get());
    };
    try {
      answer(work(), done);
    } catch (const std::exception& error) {
      answer(error.what(), refused);
    }
    _exit(0);
  }
  while (waitpid(copy, nullptr, 0) < 0 && errno == EINTR) continue;
  std::string bytes = text_of(reply.get());
  if (bytes.ends_with(refused)) fail("{}", bytes.substr(0, bytes.size() - refused.size()));
  if (!bytes.ends_with(done)) return std::nullopt;
  bytes.resize(bytes.size() - done.size());
  return bytes;
}

struct Process::State {
  std::string name;
  FileHandle output{std::tmpfile(), std::fclose};
  FileHandle errors{std::tmpfile(), std::fclose};
  int input = -1;  ///< A socket, since writing to a closed pipe would raise a signal.
  pid_t id = 0;

  int wait() {
    int status = -1;
    close(std::exchange(input, -1));
    while (id != 0 && waitpid(id, &status, 0) < 0 && errno == EINTR) continue;
    id = 0;
    return status;
  }
};

Process::Process(const Names& command) : state_(std::make_unique<State>(State{command[0]})) {
  std::array<int, 2> ends{};
  if (!state_->output || !state_->errors ||
      socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends.data()) != 0)
    fail("cannot start {}: {}", command[0], std::generic_category().message(errno));
  std::vector<char*> arguments;
  for (const std::string& word : command) arguments.push_back(const_cast<char*>(word.c_str()));
  arguments.push_back(nullptr);
  posix_spawn_file_actions_t files;
  posix_spawn_file_actions_init(&files);
  posix_spawn_file_actions_adddup2(&files, ends[0], STDIN_FILENO);
  posix_spawn_file_actions_adddup2(&files, fileno(state_->output.get()), STDOUT_FILENO);
  posix_spawn_file_actions_adddup2(&files, fileno(state_->errors.get()), STDERR_FILENO);
  const int error = posix_spawnp(&state_->id, arguments[0], &files, nullptr, arguments.data(), environ);
  posix_spawn_file_actions_destroy(&files);
  close(ends[0]);
  state_->input = ends[1];
  if (error == 0) return;
  close(ends[1]);
  fail("cannot start {}: {}", command[0],
       error == ENOENT ? "it is not installed, or not on the PATH" : std::generic_category().message(error));
}

Process::~Process() {
  if (state_->id == 0) return;
  kill(state_->id, SIGKILL);
  state_->wait();
}

void Process::write(std::string_view bytes) {
  while (!bytes.empty()) {
    const ssize_t sent = send(state_->input, bytes.data(), bytes.size(), MSG_NOSIGNAL);
    if (sent >= 0) bytes.remove_prefix(sent);
    if (sent >= 0 || errno == EINTR) continue;
    finish();
    fail("{} stopped reading its input", state_->name);
  }
}

std::string Process::finish() {
  const int status = state_->wait();
  if (status == 0) return text_of(state_->output.get());
  const std::string errors = text_of(state_->errors.get());
  const std::vector<std::string_view> lines = words(errors, "\r\n");
  fail("{} failed: {}", state_->name,
       lines.empty() ? "it gave no reason"
                     : join({lines.end() - std::min(std::ssize(lines), 3L), lines.end()}, "; "));
}

}  // namespace tonemill
