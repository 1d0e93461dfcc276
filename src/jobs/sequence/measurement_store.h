#pragma once

#include <map>
#include <mutex>

#include "core/files.h"
#include "engine/timeline.h"

namespace tonemill {

/// Measurements by a digest of all that they depend on, so that a stale one is never found. Several processes
/// may share the folder, since each writes a file of its own.
class MeasurementStore {
 public:
  /// With no folder, nothing is kept.
  explicit MeasurementStore(std::optional<Path> folder);

  /// Any number of threads may ask.
  Measurement find_or(const std::string& key, const std::function<Measurement()>& measure);
  /// Writes what was new.
  void save();

 private:
  std::optional<Path> folder_;
  std::map<std::string, Measurement> stored_;
  std::mutex mutex_;
  std::map<std::string, Measurement> fresh_;
};

}  // namespace tonemill
