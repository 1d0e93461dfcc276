#include "core/platform.h"

#include <dlfcn.h>
#include <fcntl.h>
#include <glob.h>
#include <link.h>
#include <malloc.h>
#include <spawn.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <sys/xattr.h>
#include <unistd.h>

#include <algorithm>
#include <atomic>
#include <csignal>
#include <cstdlib>
#include <cstring>
#include <new>

#include "core/digest.h"
#include "core/fail.h"
#include "core/files.h"
#include "core/process.h"

namespace tonemill {
namespace {

constexpr const char* mark_attribute = "user.tonemill";

std::atomic<bool> interrupted = false;

/// All that was written to a temporary file, by another process.
std::string text_of(std::FILE* file) {
  std::string text(std::max<off_t>(lseek(fileno(file), 0, SEEK_END), 0), 0);
  std::rewind(file);
  text.resize(std::fread(text.data(), 1, text.size(), file));
  return text;
}

FileHandle memory_file() { return {fdopen(memfd_create("tonemill", MFD_CLOEXEC), "w+b"), std::fclose}; }

std::string last_lines_of(const std::string& text) {
  const std::vector<std::string_view> lines = words(text, "\r\n");
  return join({lines.end() - std::min(std::ssize(lines), 3L), lines.end()}, "; ");
}

/// The program or shared library that this code is part of.
Path own_module() {
  Dl_info info{};
  link_map* module = nullptr;
  dladdr1(&interrupted, &info, reinterpret_cast<void**>(&module), RTLD_DL_LINKMAP);
  return module == nullptr || module->l_name[0] == 0 ? own_program() : settled(module->l_name);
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

Path helper_program(const std::string& name) {
  static const Path folder = own_module().parent_path();
  for (const char* place : {".", TONEMILL_HELPERS_FROM_PROGRAM, TONEMILL_HELPERS_FROM_LIBRARY}) {
    if (exists(folder / place / name)) return folder / place / name;
  }
  fail("the helper program {} is missing; it belongs in {}", name, folder.string());
}

int own_process_id() { return getpid(); }

bool is_running(int process_id) { return kill(process_id, 0) == 0 || errno != ESRCH; }

const std::string& machine_key() {
  static const std::string key = [] {
    std::array<char, 256> host{};
    gethostname(host.data(), host.size() - 1);
    std::error_code no_namespaces;  // Containers can share a host's name, and not its processes.
    const Path processes = std::filesystem::read_symlink("/proc/self/ns/pid", no_namespaces);
    return Digest().add(host.data()).add(processes.string()).text().substr(0, 8);
  }();
  return key;
}

bool set_file_mark(const Path& path, const std::string& mark) {
  return setxattr(path.c_str(), mark_attribute, mark.data(), mark.size(), 0) == 0;
}

std::string file_mark(const Path& path) {
  std::string mark(64, 0);
  mark.resize(std::max<ssize_t>(getxattr(path.c_str(), mark_attribute, mark.data(), mark.size()), 0));
  return mark;
}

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
  struct sigaction hang_up {};
  sigaction(SIGHUP, nullptr, &hang_up);
  if (hang_up.sa_handler != SIG_IGN) sigaction(SIGHUP, &action, nullptr);  // Under nohup it stays ignored.
}

bool was_interrupted() { return interrupted; }

struct Process::State {
  std::string name;
  FileHandle output = memory_file();
  FileHandle errors = memory_file();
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

Process::Process(const Names& command, std::optional<int> most_processor_seconds)
    : state_(std::make_unique<State>(State{command[0]})) {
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
  posix_spawnattr_t attributes;
  posix_spawnattr_init(&attributes);
  posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETPGROUP);
  const int error = posix_spawnp(&state_->id, arguments[0], &files, &attributes, arguments.data(), environ);
  posix_spawnattr_destroy(&attributes);
  posix_spawn_file_actions_destroy(&files);
  close(ends[0]);
  state_->input = ends[1];
  if (error == 0 && most_processor_seconds) {
    const auto seconds = static_cast<rlim_t>(*most_processor_seconds);
    const rlimit time{seconds, seconds + 1}, no_core{};
    prlimit(state_->id, RLIMIT_CPU, &time, nullptr);
    prlimit(state_->id, RLIMIT_CORE, &no_core, nullptr);
  }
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

Process::Ending Process::wait() {
  const int status = state_->wait();
  Ending ending{Ending::Kind::succeeded, text_of(state_->output.get()),
                last_lines_of(text_of(state_->errors.get()))};
  if (status != 0) ending.kind = Ending::Kind::failed;
  if (WIFSIGNALED(status)) {
    ending.kind = WTERMSIG(status) == SIGXCPU ? Ending::Kind::out_of_time : Ending::Kind::crashed;
    ending.last_words = fmt::format("it was ended by a signal: {}", strsignal(WTERMSIG(status)));
  }
  return ending;
}

Process::Ending Process::finish() {
  Ending ending = wait();
  if (ending.kind == Ending::Kind::succeeded) return ending;
  fail("{} failed: {}", state_->name, ending.last_words.empty() ? "it gave no reason" : ending.last_words);
}

}  // namespace tonemill
