#pragma once

// Everything that a port to another operating system has to write again.

#include <cstddef>
#include <cstdio>
#include <filesystem>
#include <memory>
#include <string>
#include <vector>

namespace tonemill {

/// Uninitialised memory, aligned for any vector.
std::shared_ptr<std::byte> allocate_bytes(std::size_t size);

/// Asks the allocator to keep freed strip buffers, so that each strip does not fault its pages in again.
void keep_freed_memory();

/// Starts writing to disk what the file holds so far, and does not wait.
void start_writeback(std::FILE* file);

/// The files, but not folders, that a shell would find for a pattern with `*`, `?` or `[]`.
std::vector<std::filesystem::path> matching_files(const std::string& pattern);

std::filesystem::path own_program();

bool standard_error_is_terminal();

/// A new one, that only this user can enter.
std::filesystem::path make_private_folder();

/// Where there is a desktop. It neither waits nor fails.
void open_in_browser(const std::string& address);

/// From now on Ctrl-C or a request to terminate only sets `was_interrupted`. A second one ends the program.
void catch_interrupts();
bool was_interrupted();

}  // namespace tonemill
