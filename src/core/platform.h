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
/// One of our helper programs, which lie beside this program or library, or in its prefix's libexec.
std::filesystem::path helper_program(const std::string& name);

int own_process_id();
bool is_running(int process_id);
/// The same for all processes that can see each other's ids. Letters and digits.
const std::string& machine_key();

/// Attaches a few bytes to a file, apart from its content. False where the file system cannot.
bool set_file_mark(const std::filesystem::path& path, const std::string& mark);
/// Empty if it has none.
std::string file_mark(const std::filesystem::path& path);

bool standard_error_is_terminal();

/// A new one, that only this user can enter.
std::filesystem::path make_private_folder();

/// Where there is a desktop. It neither waits nor fails.
void open_in_browser(const std::string& address);

/// From now on Ctrl-C, a hang-up or a request to terminate only sets `was_interrupted`. A second one ends the
/// program.
void catch_interrupts();
bool was_interrupted();

}  // namespace tonemill
