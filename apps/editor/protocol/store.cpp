#include "protocol/store.h"

#include <set>

#include "core/platform.h"
#include "protocol/workspace.h"

namespace tonemill::page {
namespace {

constexpr std::size_t max_work_mib = 64;
constexpr std::size_t most_saved = 20;
constexpr std::size_t most_unsaved = 100;

}  // namespace

Store::Store(Path folder) : folder_(std::move(folder)) { make_folder(folder_); }

Path Store::file_of(const std::string& id) const {
  if (!is_like_secret(id)) wrong_call("there is no such work");
  return folder_ / (id + ".json");
}

void Store::keep(const Work& work) const {
  write_file(file_of(work.id), encoded(work).dump(-1, ' ', false, Json::error_handler_t::replace));
}

Work Store::read(const std::string& id) const {
  return decoded<Work>(Json::parse(read_file(file_of(id), max_work_mib)));
}

std::vector<RecentWork> Store::all() const {
  std::vector<RecentWork> found;
  for (const Path& file : entries_of(folder_)) {
    try {
      const Work work = read(file.stem().string());
      const std::chrono::duration<double> age =
          std::filesystem::file_time_type::clock::now() - last_write_time(file);
      found.push_back({file.stem().string(), work.folder, work.path, work.name, work.is_saved, age.count()});
    } catch (const std::exception&) {  // NOLINT(bugprone-empty-catch): a draft, or a file that is not ours.
    }
  }
  std::ranges::sort(found, {}, &RecentWork::age_seconds);
  return found;
}

std::vector<RecentWork> Store::recent() const {
  std::vector<RecentWork> recent;
  std::set<std::string> folders;
  for (const RecentWork& work : all()) {
    if (folders.insert(work.folder).second || !work.is_saved) recent.push_back(work);
  }
  return recent;
}

void Store::prune() const {
  std::size_t saved = 0, unsaved = 0;
  std::error_code ignored;
  for (const RecentWork& work : all()) {
    if (work.is_saved ? ++saved > most_saved : ++unsaved > most_unsaved) remove(file_of(work.id), ignored);
  }
}

bool Store::mentions(const std::string& text) const {
  return std::ranges::any_of(all(), [&](const RecentWork& work) {
    return read_file(file_of(work.id), max_work_mib).find(text) != std::string::npos;
  });
}

Path editors_folder() {
  Path folder = state_folder() / "tonemill";
  std::error_code error;
  if (folder.is_absolute()) create_directories(folder, error);
  if (error || !folder.is_absolute()) return make_private_folder();
  permissions(folder, std::filesystem::perms::owner_all, error);  // It holds copies of dropped pictures.
  return folder;
}

}  // namespace tonemill::page
