#pragma once

// What each operating system does in its own way, apart from paths (paths.h) and other programs (process.h).
// The folder windows has all of it for Windows. For the rest posix has what is standard, and linux what is
// not.

#include <cstddef>
#include <cstdint>
#include <cstdio>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "core/paths.h"

namespace tonemill {

/// The first call of our own programs. A library leaves these settings of the process to its host.
void set_up_process();

/// Uninitialised memory, aligned for any vector.
std::shared_ptr<std::byte> allocate_bytes(std::size_t size);

// Files.

/// As `fopen`, for any name. Programs that we start do not inherit it.
std::FILE* open_stream(const Path& path, const char* mode);
bool seek_stream(std::FILE* stream, std::uint64_t offset);
/// Why the last call on a stream failed.
std::string last_stream_error();
/// Starts writing to disk what the file holds so far, and does not wait.
void start_writeback(std::FILE* stream);

/// At one stroke, over any file that is there. Returns why not, if it fails.
std::optional<std::string> replace_file(const Path& from, const Path& to);

/// A file's size and time, which change when it is written again.
std::string file_stamp(const Path& path);

/// Attaches a few bytes to a file, apart from its content. False where that cannot be done.
bool set_file_mark(const Path& path, const std::string& mark);
/// Empty if it has none.
std::string file_mark(const Path& path);

/// For a file whose name starts with a dot, where that alone does not hide it.
void hide_file(const Path& path);

/// A new one, that only this user can enter.
Path make_private_folder();

// This process.

Path own_program();
/// The program or shared library that this code is part of.
Path own_module();

/// A function of a shared library that is loaded when it is first asked for: `libNAME.so.MAJOR`, or
/// `libNAME.dll` beside this module. Null if either is missing.
void* library_function(const std::string& name, int major_version, const char* function);

int own_process_id();
bool is_running(int process_id);
/// The same for all processes that can see each other's ids. Letters and digits.
const std::string& machine_key();

/// From now on Ctrl-C, a closed terminal or a request to end only sets `was_interrupted`. A second one ends
/// the program.
void catch_interrupts();
bool was_interrupted();

// The user.

bool standard_error_is_terminal();
/// UTF-8, to standard output or standard error. False if it fails.
bool write_text_to(std::FILE* stream, std::string_view text);
/// As after a double click: the window closes, with all that was said, when the program ends.
bool has_terminal_of_its_own();

/// Empty if there is none.
Path home_folder();
/// Where this user's programs keep what they remember. It need not exist.
Path state_folder();
/// Every file of this machine, and of the shares that the user has mapped, lies under one of these.
std::vector<Path> drive_roots();

/// Where there is a desktop. It neither waits nor fails.
void open_in_browser(const std::string& address);

}  // namespace tonemill
