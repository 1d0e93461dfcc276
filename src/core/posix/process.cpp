#include "core/process.h"

#include <fcntl.h>
#include <spawn.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <csignal>
#include <cstring>

#include "core/fail.h"
#include "core/files.h"
#include "core/platform.h"
#include "core/posix/extras.h"

namespace tonemill {
namespace {

/// All that was written to a temporary file, by another process.
std::string text_of(std::FILE* file) {
  std::string text(std::max<off_t>(lseek(fileno(file), 0, SEEK_END), 0), 0);
  std::rewind(file);
  text.resize(std::fread(text.data(), 1, text.size(), file));
  return text;
}

}  // namespace

struct Process::State {
  FileHandle output{posix::scratch_file(), std::fclose};
  FileHandle errors{posix::scratch_file(), std::fclose};
  int channel = -1;  ///< A socket, since writing to a closed pipe would raise a signal.
  pid_t id = 0;

  int wait() {
    int status = -1;
    close(std::exchange(channel, -1));
    while (id != 0 && waitpid(id, &status, 0) < 0 && errno == EINTR) continue;
    id = 0;
    return status;
  }
};

Process::Process(const Names& command, std::optional<int> most_processor_seconds, Flow flow)
    : name_(command[0]), state_(std::make_unique<State>()) {
  std::array<int, 2> ends{};
  if (!state_->output || !state_->errors ||
      socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends.data()) != 0)
    fail("cannot start {}: {}", command[0], std::generic_category().message(errno));
  std::vector<char*> arguments;
  for (const std::string& word : command) arguments.push_back(const_cast<char*>(word.c_str()));
  arguments.push_back(nullptr);
  posix_spawn_file_actions_t files;
  posix_spawn_file_actions_init(&files);
  const int file = fileno(state_->output.get());  // Empty, so it serves as no input too.
  posix_spawn_file_actions_adddup2(&files, flow == Flow::to_it ? ends[0] : file, STDIN_FILENO);
  posix_spawn_file_actions_adddup2(&files, flow == Flow::to_it ? file : ends[0], STDOUT_FILENO);
  posix_spawn_file_actions_adddup2(&files, fileno(state_->errors.get()), STDERR_FILENO);
  posix_spawnattr_t attributes;
  posix_spawnattr_init(&attributes);
  posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETPGROUP);
  const int error = posix_spawnp(&state_->id, arguments[0], &files, &attributes, arguments.data(), environ);
  posix_spawnattr_destroy(&attributes);
  posix_spawn_file_actions_destroy(&files);
  close(ends[0]);
  state_->channel = ends[1];
  if (error == 0 && most_processor_seconds)
    posix::limit_processor_seconds(state_->id, *most_processor_seconds);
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

bool Process::send(std::string_view bytes) {
  while (!bytes.empty()) {
    const ssize_t sent = ::send(state_->channel, bytes.data(), bytes.size(), MSG_NOSIGNAL);
    if (sent < 0 && errno != EINTR) return false;
    bytes.remove_prefix(std::max<ssize_t>(sent, 0));
  }
  return true;
}

std::size_t Process::read(std::span<char> into) {
  std::size_t done = 0;
  while (done < into.size()) {
    const ssize_t count = recv(state_->channel, &into[done], into.size() - done, MSG_WAITALL);
    if (count == 0 || (count < 0 && errno != EINTR)) break;
    done += std::max<ssize_t>(count, 0);
  }
  return done;
}

Process::Ending Process::wait() {
  const int status = state_->wait();
  Ending ending{Ending::Kind::succeeded, text_of(state_->output.get()), text_of(state_->errors.get())};
  if (status != 0) ending.kind = Ending::Kind::failed;
  if (WIFSIGNALED(status)) {
    ending.kind = WTERMSIG(status) == SIGXCPU ? Ending::Kind::out_of_time : Ending::Kind::crashed;
    ending.cause = fmt::format("it was ended by a signal: {}", strsignal(WTERMSIG(status)));
  }
  return ending;
}

bool is_installed(const std::string& program) {
  const char* folders = std::getenv("PATH");
  return std::ranges::any_of(
      split(folders != nullptr ? folders : "/bin:/usr/bin", ":"),
      [&](std::string_view folder) { return access((Path(folder) / program).c_str(), X_OK) == 0; });
}

std::string how_to_get_ffmpeg() { return "install the package ffmpeg"; }

Names jpeg_xr_decoder_command() {
  static const Path folder = own_module().parent_path();
  for (const char* place : {".", TONEMILL_HELPERS_FROM_PROGRAM, TONEMILL_HELPERS_FROM_LIBRARY}) {
    if (const Path helper = folder / place / "tonemill-jxr"; exists(helper)) return {helper.string()};
  }
  fail("the helper program tonemill-jxr is missing; it belongs in {}", folder.string());
}

std::string shell_words(const Names& command) {
  Names quoted;
  for (const std::string& word : command) {
    const auto is_plain = [](unsigned char letter) {
      return (letter < 128 && std::isalnum(letter) != 0) ||
             std::string_view("+,-./:=_").find(static_cast<char>(letter)) != std::string_view::npos;
    };
    std::string inner;
    for (const char letter : word) inner += letter == '\'' ? std::string(R"('\'')") : std::string{letter};
    quoted.push_back(!word.empty() && std::ranges::all_of(word, is_plain) ? word : "'" + inner + "'");
  }
  return join(quoted, " ");
}

}  // namespace tonemill
