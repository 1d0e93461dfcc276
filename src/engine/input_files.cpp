#include "engine/input_files.h"

#include <algorithm>
#include <any>
#include <map>
#include <mutex>
#include <set>

#include "core/digest.h"
#include "core/fail.h"

namespace tonemill {

struct InputFiles::Run {
  Session session;
  std::optional<Path> copies;
  std::recursive_mutex mutex = {};
  std::map<std::string, Loaded> loaded = {};

  /// A copy can name its neighbours, which then stand for their originals too.
  [[nodiscard]] Path original_of(const Path& path) const {
    Path whole = absolute_path(path).lexically_normal();
    const Path within = copies ? whole.lexically_relative(*copies) : Path();
    return within.empty() || *within.begin() == ".." ? whole : whole.root_path() / within;
  }

  [[nodiscard]] Path place_of(const Path& path) const {
    if (!copies) return path;
    const Path copy = *copies / original_of(path).relative_path();
    std::error_code none;
    return exists(copy, none) ? copy : path;
  }

  [[nodiscard]] ReadFile as_it_is(const Path& path) const {
    const Path original = copies ? original_of(path) : absolute_path(path);
    return {original, settled(original).string() + " " + file_stamp(place_of(path))};
  }

  [[nodiscard]] bool is_current(const Loaded& known) const {
    return std::ranges::all_of(known.files, [&](const ReadFile& file) {
      return file.path.empty() || as_it_is(file.path).stamp == file.stamp;
    });
  }
};

struct InputFiles::Record {
  std::mutex mutex;
  std::set<ReadFile> files;  ///< A fact has no path.
};

InputFiles::InputFiles(Session session, std::optional<Path> copies)
    : run_(new Run{std::move(session), std::move(copies)}), record_(std::make_shared<Record>()) {
  if (run_->copies) run_->copies = absolute_path(*run_->copies).lexically_normal();
}

InputFiles InputFiles::branch() const {
  InputFiles other = *this;
  other.record_ = std::make_shared<Record>();
  other.note(files());
  return other;
}

const Session& InputFiles::session() const { return run_->session; }

std::set<ReadFile> InputFiles::files() const {
  const std::scoped_lock lock(record_->mutex);
  return record_->files;
}

void InputFiles::note(const std::set<ReadFile>& files) const {
  const std::scoped_lock lock(record_->mutex);
  record_->files.insert(files.begin(), files.end());
}

Path InputFiles::admit(const Path& path) const {
  if (path.empty()) wrong_call("a file's name is empty");
  session().reach().check(path);
  note({run_->as_it_is(path)});
  return run_->place_of(path);
}

void InputFiles::depend_on(const std::string& fact) const { note({{{}, fact}}); }

std::any InputFiles::load_once(const std::string& key,
                               const std::function<std::any(const InputFiles&)>& load) const {
  const std::scoped_lock lock(run_->mutex);
  if (!run_->loaded.contains(key)) {
    std::optional<Loaded> loaded = session().recall(key);
    if (!loaded || !run_->is_current(*loaded)) {
      InputFiles own = *this;
      own.record_ = std::make_shared<Record>();
      std::any thing;
      session().run([&] { thing = load(own); });
      loaded = Loaded{std::move(thing), own.files()};
      session().remember(key, *loaded);
    }
    run_->loaded.emplace(key, *loaded);
  }
  const Loaded& loaded = run_->loaded.at(key);
  note(loaded.files);
  return loaded.thing;
}

std::string InputFiles::bytes(const Path& path, std::size_t limit_mib) const {
  return once<std::string>("bytes " + path.string(), [&](const InputFiles& files) {
    const Path place = files.admit(path);
    return Origin{path.string()}.blame([&] { return read_file(place, limit_mib); });
  });
}

std::string InputFiles::start(const Path& path) const {
  return once<std::string>("start " + path.string(), [&](const InputFiles& files) {
    const Path place = files.admit(path);
    std::error_code missing;
    if (is_other(place, missing)) return std::string();
    return Origin{path.string()}.blame([&] { return read_start(place, 1 << 16); });
  });
}

std::vector<Path> InputFiles::paths() const {
  std::vector<Path> all;
  for (const ReadFile& file : files()) {
    if (!file.path.empty() && (all.empty() || all.back() != file.path)) all.push_back(file.path);
  }
  return all;
}

std::string InputFiles::digest() const {
  std::set<std::string> stamps;  // However a file was named.
  for (const ReadFile& file : files()) stamps.insert(file.stamp);
  Digest digest;
  for (const std::string& stamp : stamps) digest.add(stamp);
  return digest.text();
}

void InputFiles::copy_to(const Path& folder, const std::set<Path>& sources) const {
  for (const Path& path : paths()) {
    if (!exists(path) || is_other(path) || sources.contains(settled(path))) continue;
    const Path place = folder / path.lexically_normal().relative_path();
    make_folder(place.parent_path());
    remove_all(place);
    copy(path, place);  // A folder of strips goes with all its files.
    last_write_time(place, last_write_time(path));
  }
}

}  // namespace tonemill
