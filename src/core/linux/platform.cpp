#include "core/platform.h"

#include <dlfcn.h>
#include <fcntl.h>
#include <link.h>
#include <malloc.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/xattr.h>

#include <algorithm>

#include "core/fail.h"
#include "core/posix/extras.h"
#include "core/process.h"

namespace tonemill {
namespace {

constexpr const char* mark_attribute = "user.tonemill";

}  // namespace

void set_up_process() {
  // Freed strip buffers are kept, so that each strip does not fault its pages in again.
  mallopt(M_MMAP_THRESHOLD, 4 << 20);
  mallopt(M_TRIM_THRESHOLD, 32 << 20);
}

void start_writeback(std::FILE* stream) { sync_file_range(fileno(stream), 0, 0, SYNC_FILE_RANGE_WRITE); }

bool set_file_mark(const Path& path, const std::string& mark) {
  return setxattr(path.c_str(), mark_attribute, mark.data(), mark.size(), 0) == 0;
}

std::string file_mark(const Path& path) {
  std::string mark(64, 0);
  mark.resize(std::max<ssize_t>(getxattr(path.c_str(), mark_attribute, mark.data(), mark.size()), 0));
  return mark;
}

Path own_program() { return std::filesystem::read_symlink("/proc/self/exe"); }

Path own_module() {
  Dl_info info{};
  link_map* module = nullptr;
  dladdr1(mark_attribute, &info, reinterpret_cast<void**>(&module), RTLD_DL_LINKMAP);
  return module == nullptr || module->l_name[0] == 0 ? own_program() : settled(module->l_name);
}

void open_in_browser(const std::string& address) {
  if (std::getenv("DISPLAY") == nullptr && std::getenv("WAYLAND_DISPLAY") == nullptr) return;
  try {
    // Apart, so that our Ctrl-C spares the browser.
    Process({"setsid", "--fork", "xdg-open", address}).finish();
  } catch (const Error&) {  // The address has been printed.
  }
}

namespace posix {

void prefer_huge_pages(void* memory, std::size_t size) { madvise(memory, size, MADV_HUGEPAGE); }

std::string process_namespace() {
  std::error_code no_namespaces;
  return std::filesystem::read_symlink("/proc/self/ns/pid", no_namespaces).string();
}

std::FILE* scratch_file() { return fdopen(memfd_create("tonemill", MFD_CLOEXEC), "w+b"); }

void limit_processor_seconds(pid_t process, int seconds) {
  const rlimit time{static_cast<rlim_t>(seconds), static_cast<rlim_t>(seconds) + 1};
  const rlimit no_core{};
  prlimit(process, RLIMIT_CPU, &time, nullptr);
  prlimit(process, RLIMIT_CORE, &no_core, nullptr);
}

}  // namespace posix
}  // namespace tonemill
