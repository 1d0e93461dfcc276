#include "core/platform.h"

#include <dlfcn.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <atomic>
#include <csignal>
#include <cstdlib>
#include <new>

#include "core/digest.h"
#include "core/fail.h"
#include "core/posix/extras.h"

namespace tonemill {
namespace {

std::atomic<bool> interrupted = false;

}  // namespace

std::shared_ptr<std::byte> allocate_bytes(std::size_t size) {
  // Faulting a whole frame in 4 KiB at a time costs more than rendering it.
  constexpr std::size_t huge_page = std::size_t{2} << 20;
  const bool large = size >= 2 * huge_page;
  void* memory = nullptr;
  if (posix_memalign(&memory, large ? huge_page : 64, std::max<std::size_t>(size, 1)) != 0) {
    throw std::bad_alloc();
  }
  if (large) posix::prefer_huge_pages(memory, size);
  return {static_cast<std::byte*>(memory), std::free};
}

std::FILE* open_stream(const Path& path, const char* mode) {
  return std::fopen(path.c_str(), (std::string(mode) + "e").c_str());
}

bool seek_stream(std::FILE* stream, std::uint64_t offset) {
  return fseeko(stream, static_cast<off_t>(offset), SEEK_SET) == 0;
}

std::string last_stream_error() { return std::generic_category().message(errno); }

std::optional<std::string> replace_file(const Path& from, const Path& to) {
  if (std::rename(from.c_str(), to.c_str()) == 0) return std::nullopt;
  return last_stream_error();
}

std::string file_stamp(const Path& path) {
  std::error_code missing;  // Then both are values that no file has.
  return fmt::format("{} {}", file_size(path, missing),
                     last_write_time(path, missing).time_since_epoch().count());
}

void hide_file(const Path& /*path*/) {}

Path make_private_folder() {
  std::string name = std::filesystem::temp_directory_path() / "tonemill-XXXXXX";
  if (mkdtemp(name.data()) == nullptr)
    fail("cannot make {}: {}", name, std::generic_category().message(errno));
  return std::filesystem::canonical(name);
}

Path home_folder() {
  const char* home = std::getenv("HOME");
  return home != nullptr ? home : "";
}

Path state_folder() {
  const char* chosen = std::getenv("XDG_STATE_HOME");
  return chosen != nullptr && Path(chosen).is_absolute() ? Path(chosen) : home_folder() / ".local" / "state";
}

std::vector<Path> drive_roots() { return {"/"}; }

void* library_function(const std::string& name, int major_version, const char* function) {
  void* library = dlopen(fmt::format("lib{}.so.{}", name, major_version).c_str(), RTLD_NOW);
  return library != nullptr ? dlsym(library, function) : nullptr;
}

int own_process_id() { return getpid(); }

bool is_running(int process_id) { return kill(process_id, 0) == 0 || errno != ESRCH; }

const std::string& machine_key() {
  static const std::string key = [] {
    std::array<char, 256> host{};
    gethostname(host.data(), host.size() - 1);
    return Digest().add(host.data()).add(posix::process_namespace()).text().substr(0, 8);
  }();
  return key;
}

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

bool standard_error_is_terminal() { return isatty(STDERR_FILENO) == 1; }

bool write_text_to(std::FILE* stream, std::string_view text) {
  return std::fwrite(text.data(), 1, text.size(), stream) == text.size() && std::fflush(stream) == 0;
}

bool has_terminal_of_its_own() { return false; }

}  // namespace tonemill
