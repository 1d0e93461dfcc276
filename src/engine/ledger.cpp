#include "engine/ledger.h"

#include <fstream>
#include <map>
#include <mutex>

#include "core/digest.h"
#include "core/platform.h"
#include "core/text.h"

namespace tonemill {
namespace {

constexpr std::string_view list_name = ".tonemill-done";

std::string entry_key(const Path& path, const Path& content) {
  return Digest().add(path.filename().string()).add(file_stamp(content)).text();
}

std::map<std::string, Provenance> read_lists(const Path& folder) {
  std::map<std::string, Provenance> entries;
  std::error_code no_folder;
  for (const auto& entry : std::filesystem::directory_iterator(folder, no_folder)) {
    if (!entry.path().filename().string().starts_with(list_name) || !entry.is_regular_file(no_folder))
      continue;
    std::ifstream list(entry.path());
    for (std::string line; std::getline(list, line);) {
      const std::vector<std::string_view> fields = split(line, ",");
      if (fields.size() == 3)
        entries[std::string(fields[0])] = {std::string(fields[1]), std::string(fields[2])};
    }
  }
  return entries;
}

}  // namespace

std::string Provenance::source_key(const Path& source) {
  return Digest().add(settled(source).string()).text();
}

bool Ledger::is_ours(const Path& path) { return file_mark(path) == file_stamp(path) || provenance_of(path); }

bool Ledger::has_shrunk(const Path& path) {
  const std::string mark = file_mark(path);
  std::error_code missing;
  return parse_number(mark.substr(0, mark.find(' '))) > static_cast<double>(file_size(path, missing));
}

std::optional<Provenance> Ledger::provenance_of(const Path& path) {
  const Path real = settled(path);
  const std::string key = entry_key(real, real);
  const std::scoped_lock lock(mutex_);
  const auto [folder, is_new] = folders_.try_emplace(real.parent_path());
  if (is_new) folder->second = read_lists(folder->first);
  const auto entry = folder->second.find(key);
  return entry != folder->second.end() ? std::optional(entry->second) : std::nullopt;
}

bool Ledger::mark(AtomicFile& file) {
  file.close();
  return set_file_mark(file.draft(), file_stamp(file.draft()));
}

void Ledger::record(AtomicFile& file, const Provenance& provenance) {
  file.close();
  const std::string line =
      join({entry_key(file.target(), file.draft()), provenance.source, provenance.recipe}, ",");
  std::ofstream(file.target().parent_path() / (std::string(list_name) + writer_), std::ios::app)
      << line + "\n";
}

}  // namespace tonemill
