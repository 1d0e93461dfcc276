#include "core/files.h"

#include <algorithm>
#include <cerrno>
#include <optional>
#include <random>

#include "core/fail.h"
#include "core/text.h"

namespace tonemill {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view draft_prefix = ".tonemill-";
constexpr std::string_view draft_extension = ".part";

/// A draft's name says which process is writing it.
std::string new_draft_name() {
  std::random_device random;
  return fmt::format("{}{}-{}-{:08x}{}", draft_prefix, machine_key(), own_process_id(), random(),
                     draft_extension);
}

/// Another machine's processes cannot be seen, so its drafts go by their age.
bool is_abandoned_draft(const Path& path) {
  const std::string stem = path.stem().string();
  const std::vector<std::string_view> parts = split(stem, "-");
  const std::optional<double> writer = parts.size() == 4 ? parse_number(parts[2]) : std::nullopt;
  if (writer > 0 && writer < 1e9 && parts[1] == machine_key()) return !is_running(static_cast<int>(*writer));
  std::error_code gone;
  const fs::file_time_type written = fs::last_write_time(path, gone);
  return !gone && written < fs::file_time_type::clock::now() - std::chrono::hours(24);
}

}  // namespace

FileHandle open_for_reading(const Path& path) {
  std::error_code ignored;
  if (fs::is_directory(path, ignored)) fail_on_file(EISDIR, "this is a folder, not a file");
  FileHandle file(open_stream(path, "rb"), std::fclose);
  if (const int cause = errno; !file) fail_on_file(cause, "cannot open: " + last_stream_error());
  return file;
}

std::string read_start(const Path& path, std::size_t size) {
  const FileHandle file = open_for_reading(path);
  std::string bytes;
  while (bytes.size() < size && std::feof(file.get()) == 0) {
    const std::size_t done = bytes.size();
    bytes.resize(std::min(size, done + (std::size_t{1} << 16)));
    bytes.resize(done + std::fread(&bytes[done], 1, bytes.size() - done, file.get()));
    if (std::ferror(file.get()) != 0) fail_on_file(0, "cannot read: " + last_stream_error());
  }
  return bytes;
}

std::string read_file(const Path& path, std::size_t limit_mib) {
  const std::size_t limit = limit_mib << 20;
  std::error_code size_unknown;  // As for a pipe.
  const std::uintmax_t size = fs::file_size(path, size_unknown);
  if (size_unknown || size <= limit) {
    std::string bytes = read_start(path, limit + 1);
    if (bytes.size() <= limit) return bytes;
  }
  fail("the file is larger than the limit of {} MiB for its kind", limit_mib);
}

AtomicFile::AtomicFile(const Path& path) : name_(path) {
  std::error_code error;
  target_ = real_path(path, error);  // Write through a link instead of replacing it.
  if (error == std::errc::invalid_argument) fail_because("no file can have this name");
  if (error) fail_because(error.message());
  const fs::file_status old = fs::status(target_, error);
  if (fs::exists(old) && !fs::is_regular_file(old)) fail_because("it is a folder or a device");
  if (fs::exists(old) && (old.permissions() & fs::perms::owner_write) == fs::perms::none) {
    fail_because("it is read-only");
  }
  draft_ = target_.parent_path() / new_draft_name();
  file_.reset(open_stream(draft_, "wbx"));
  if (!file_) fail_because(errno == ENOENT ? "its folder does not exist" : last_stream_error());
  if (!fs::exists(old)) return;
  fs::permissions(draft_, old.permissions(), error);
  bytes_since_writeback_ = 0;
}

AtomicFile::~AtomicFile() {
  file_.reset();
  std::error_code gone_after_commit;
  fs::remove(draft_, gone_after_commit);
}

void AtomicFile::write(std::string_view bytes) {
  if (std::fwrite(bytes.data(), 1, bytes.size(), file_.get()) != bytes.size())
    fail_because(last_stream_error());
  // Renaming over a file makes ext4 write the new one out first, while every thread would wait.
  constexpr std::size_t writeback_bytes = 2 << 20;
  if (!bytes_since_writeback_ || (*bytes_since_writeback_ += bytes.size()) < writeback_bytes) return;
  start_writeback(file_.get());
  bytes_since_writeback_ = 0;
}

void AtomicFile::seek(std::uint64_t offset) {
  if (!seek_stream(file_.get(), offset)) fail_because(last_stream_error());
}

const Path& AtomicFile::draft() {
  if (file_ && std::fflush(file_.get()) != 0) fail_because(last_stream_error());
  return draft_;
}

void AtomicFile::close() {
  if (!file_) return;
  // A library may have swallowed a failed write, as OpenEXR does when it closes a file.
  if (std::ferror(file_.get()) != 0) fail_because("a write failed");
  if (std::fclose(file_.release()) != 0) fail_because(last_stream_error());
}

void AtomicFile::commit() {
  close();
  if (const std::optional<std::string> cause = replace_file(draft_, target_)) fail_because(*cause);
}

void AtomicFile::fail_because(std::string_view cause) const {
  fail_on_file(0, fmt::format("cannot write {}: {}", name_.string(), cause));
}

std::vector<Path> entries_of(const Path& folder) {
  std::error_code error;
  std::vector<Path> entries = names_in(folder, error);
  if (error) fail("{}: cannot list the folder: {}", folder.string(), error.message());
  for (Path& entry : entries) entry = folder / entry;
  return entries;
}

void make_folder(const Path& path) {
  std::error_code error;
  if (!path.empty()) fs::create_directories(path, error);
  if (error) fail_on_file(0, fmt::format("cannot make the folder {}: {}", path.string(), error.message()));
}

void remove_abandoned_drafts(const Path& folder) {
  std::error_code ignored;  // Tidying must not fail a job.
  for (const Path& name : names_in(folder, ignored)) {
    if (name.string().starts_with(draft_prefix) && name.extension() == draft_extension &&
        is_abandoned_draft(folder / name))
      fs::remove(folder / name, ignored);
  }
}

void write_file(const Path& path, std::string_view bytes) {
  AtomicFile file(path);
  file.write(bytes);
  file.commit();
}

}  // namespace tonemill
