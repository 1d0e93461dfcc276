#pragma once

// Everything that a port to another operating system has to write again.

#include <cstddef>
#include <memory>

namespace tonemill {

/// Uninitialised memory, aligned for any vector.
std::shared_ptr<std::byte> allocate_bytes(std::size_t size);

/// Asks the allocator to keep freed strip buffers, so that each strip does not fault its pages in again.
void keep_freed_memory();

}  // namespace tonemill
