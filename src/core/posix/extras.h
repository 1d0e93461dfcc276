#pragma once

// What the POSIX code wants, and each system has its own call for. Those of platform.h that posix lacks are
// of the same kind.

#include <sys/types.h>

#include <cstddef>
#include <cstdio>
#include <string>

namespace tonemill::posix {

void prefer_huge_pages(void* memory, std::size_t size);

/// Tells apart the containers of one host.
std::string process_namespace();

/// With no name, and not inherited.
std::FILE* scratch_file();

/// After them it gets SIGXCPU, and leaves no core.
void limit_processor_seconds(pid_t process, int seconds);

}  // namespace tonemill::posix
