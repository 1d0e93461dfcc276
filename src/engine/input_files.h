#pragma once

#include <any>
#include <functional>
#include <memory>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "engine/session.h"

namespace tonemill {

/// The way by which a job reads files. It keeps them within the session's reach, notes each one so that
/// caches and outputs can be held against them, and reads a look's files once, so that a run has one look
/// however they change meanwhile. Copies are the same job's, on any number of threads.
class InputFiles {
 public:
  InputFiles() : InputFiles(Session()) {}
  /// `copies` is a folder that `copy_to` has filled.
  explicit InputFiles(Session session, std::optional<Path> copies = {});

  /// For one picture of a run. It starts with what this has read, and what it reads stays out of this.
  [[nodiscard]] InputFiles branch() const;

  [[nodiscard]] const Session& session() const;

  /// Call this before a file is read. Returns where to read it.
  Path admit(const Path& path) const;  // NOLINT(modernize-use-nodiscard): some callers have read it already.
  /// For something other than a file that the result depends on.
  void depend_on(const std::string& fact) const;

  /// What `load` made the first time that this run asked for `key`, or in an earlier run from files that are
  /// unchanged. It must read through the `InputFiles` that it is given.
  template <class Thing, class Load>
  [[nodiscard]] Thing once(const std::string& key, const Load& load) const {
    return std::any_cast<Thing>(
        load_once(key, [&](const InputFiles& files) { return std::any(Thing(load(files))); }));
  }

  /// A whole file of a look's, once. Errors name it.
  [[nodiscard]] std::string bytes(const Path& path, std::size_t limit_mib) const;
  /// Enough of its start to recognise it by, once. Empty for a pipe, which can be read only once.
  [[nodiscard]] std::string start(const Path& path) const;

  [[nodiscard]] std::vector<Path> paths() const;
  /// Of every file that was read: where it is, its size and its time.
  [[nodiscard]] std::string digest() const;

  /// Copies what has been read, but for `sources`, so that a later run can have this one's look.
  void copy_to(const Path& folder, const std::set<Path>& sources) const;

 private:
  struct Run;
  struct Record;

  [[nodiscard]] std::any load_once(const std::string& key,
                                   const std::function<std::any(const InputFiles&)>& load) const;
  [[nodiscard]] std::set<ReadFile> files() const;
  void note(const std::set<ReadFile>& files) const;

  std::shared_ptr<Run> run_;
  std::shared_ptr<Record> record_;
};

}  // namespace tonemill
