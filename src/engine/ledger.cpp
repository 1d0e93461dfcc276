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

std::string name_key(const Path& path) { return Digest().add(case_folded(path.filename()).string()).text(); }

std::string entry_key(const Path& path, const Path& content) {
  return Digest().add(name_key(path)).add(file_stamp(content)).text();
}

}  // namespace

std::string Provenance::source_key(const Path& source) {
  return Digest().add(settled(source).string()).text();
}

bool Ledger::is_ours(const Path& path) { return file_mark(path) == file_stamp(path) || provenance_of(path); }

const Ledger::List& Ledger::list_of(const Path& folder) {
  const auto [known, is_new] = folders_.try_emplace(folder);
  List& list = known->second;
  if (!is_new) return list;
  std::error_code no_folder;
  for (const Path& name : names_in(folder, no_folder)) {
    if (!name.string().starts_with(list_name) || !is_regular_file(folder / name, no_folder)) continue;
    std::ifstream file(folder / name);
    for (std::string line; std::getline(file, line);) {
      const std::vector<std::string_view> pieces = split(line, ",");
      if (pieces.size() != 5) continue;
      const Names fields(pieces.begin(), pieces.end());
      list.by_entry[fields[0]] = {fields[1], fields[2]};
      list.bytes_by_name[fields[3]] = parse_number(fields[4]).value_or(0);
    }
  }
  return list;
}

bool Ledger::has_shrunk(const Path& path) {
  const Path real = settled(path);
  const std::scoped_lock lock(mutex_);
  const std::map<std::string, double>& sizes = list_of(real.parent_path()).bytes_by_name;
  const auto written = sizes.find(name_key(real));
  std::error_code missing;
  return written != sizes.end() && written->second > static_cast<double>(file_size(real, missing));
}

std::optional<Provenance> Ledger::provenance_of(const Path& path) {
  const Path real = settled(path);
  const std::string key = entry_key(real, real);
  const std::scoped_lock lock(mutex_);
  const std::map<std::string, Provenance>& entries = list_of(real.parent_path()).by_entry;
  const auto entry = entries.find(key);
  return entry != entries.end() ? std::optional(entry->second) : std::nullopt;
}

bool Ledger::mark(AtomicFile& file) {
  file.close();
  return set_file_mark(file.draft(), file_stamp(file.draft()));
}

void Ledger::record(AtomicFile& file, const Provenance& provenance) {
  file.close();
  const std::string key = entry_key(file.target(), file.draft());
  const std::string line = join({key, provenance.source, provenance.recipe, name_key(file.target()),
                                 std::to_string(file_size(file.draft()))},
                                ",");
  const Path list = file.target().parent_path() / (std::string(list_name) + writer_);
  const std::scoped_lock lock(mutex_);  // Windows appends in two steps.
  std::ofstream(list, std::ios::app | std::ios::binary) << line + "\n";
  hide_file(list);
  if (const auto read = folders_.find(settled(file.target()).parent_path()); read != folders_.end())
    read->second.by_entry[key] = provenance;
}

}  // namespace tonemill
