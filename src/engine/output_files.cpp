#include "engine/output_files.h"

#include <algorithm>
#include <mutex>
#include <set>

#include "core/fail.h"

namespace tonemill {
namespace {

bool is_binary(const Path& path) {
  std::error_code missing;
  if (!is_regular_file(path, missing)) return false;
  const std::string start = Origin{path.string()}.blame([&] { return read_start(path, 1024); });
  const bool is_utf16 = start.starts_with("\xFF\xFE") || start.starts_with("\xFE\xFF");
  return start.find('\0') != std::string::npos && !is_utf16;
}

/// As by a copy that broke off. Nothing is lost with it.
bool is_our_picture_cut_short(const Path& path, Ledger& ledger) {
  if (!ledger.has_shrunk(path) || !image_format_of_content(path)) return false;
  try {
    open_image(path);
    return false;
  } catch (const Error& error) {
    return error.message().text.find("truncated") != std::string::npos;
  }
}

}  // namespace

struct OutputFiles::Run {
  bool overwrite;
  Ledger ledger;
  std::mutex mutex = {};
  std::set<Path> ready_folders = {};
};

OutputFiles::OutputFiles(InputFiles inputs, bool overwrite, const std::string& writer)
    : inputs_(std::move(inputs)), run_(new Run{overwrite, Ledger(writer)}) {}

OutputFiles OutputFiles::beside(InputFiles inputs) const {
  OutputFiles other = *this;
  other.inputs_ = std::move(inputs);
  return other;
}

Ledger& OutputFiles::ledger() const { return run_->ledger; }

bool OutputFiles::is_users(const Path& path) const {
  std::error_code missing;
  return !run_->overwrite && is_regular_file(path, missing) && !ledger().is_ours(path) &&
         !is_our_picture_cut_short(path, ledger());
}

void OutputFiles::check(const Path& path, Naming naming) const {
  inputs_.session().reach().check(path);
  std::error_code missing;
  if (!is_regular_file(path, missing)) return;
  const auto is_this = [&](const Path& input) { return equivalent(path, input, missing); };
  if (naming != Naming::in_place && std::ranges::any_of(inputs_.paths(), is_this))
    fail("cannot write {}: it is one of the inputs", path.string());
  const std::optional<std::string> format = image_format_of_content(path);
  if (format && format != image_format_of_name(path))
    fail("cannot write {}: a file of another type, {}, is there already", path.string(), *format);
  if (naming == Naming::guarded && is_users(path)) {
    fail({"replace it with", {"overwrite"}},
         "cannot write {}: a file is there already that Tonemill did not write, or that has been changed "
         "since",
         path.string());
  }
}

std::unique_ptr<AtomicFile> OutputFiles::create(const Path& path, Naming naming) const {
  check(path, naming);
  const Path folder = path.parent_path();
  if (const std::scoped_lock lock(run_->mutex); !run_->ready_folders.contains(folder)) {
    make_folder(folder);
    remove_abandoned_drafts(folder);
    run_->ready_folders.insert(folder);
  }
  return std::make_unique<AtomicFile>(path);
}

std::unique_ptr<AtomicFile> OutputFiles::create_text(const Path& path, std::string_view text,
                                                     Naming naming) const {
  inputs_.session().reach().check(path);
  if (is_binary(path))
    fail("cannot write {}: a file of another type, not text, is there already", path.string());
  std::unique_ptr<AtomicFile> file = create(path, naming);
  file->write(text);
  return file;
}

void OutputFiles::commit(AtomicFile& file, Naming naming, const std::optional<Provenance>& provenance) const {
  // A file that was edited in place is still the user's.
  const bool is_marked = naming == Naming::in_place || Ledger::mark(file);
  if (provenance || (!is_marked && naming == Naming::guarded))
    ledger().record(file, provenance.value_or(Provenance()));
  file.commit();
}

void OutputFiles::write_text(const Path& path, std::string_view text, Naming naming) const {
  commit(*create_text(path, text, naming), naming);
}

void OutputFiles::write_picture(const Path& path, Naming naming, const Image& image, const Signal& signal,
                                int depth_bits) const {
  const OutputFormat& format = output_format_of(path);
  const std::unique_ptr<AtomicFile> file = create(path, naming);
  write_image(*file, format, image, signal, depth_bits);
  commit(*file, naming);
}

}  // namespace tonemill
