#include "core/platform.h"

#include <malloc.h>
#include <sys/mman.h>

#include <algorithm>
#include <cstdlib>
#include <new>

namespace tonemill {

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

}  // namespace tonemill
