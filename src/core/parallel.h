#pragma once

#include <functional>
#include <memory>
#include <optional>

namespace tonemill {

/// The threads that some work may use.
class Threads {
 public:
  /// With no count, all that the caller has.
  explicit Threads(std::optional<int> most = {});

  /// While this thread waits within `work`, it takes up nothing from outside, so `work` may hold a lock over
  /// parallel work of its own.
  void run(const std::function<void()>& work) const;

 private:
  struct Arena;
  std::shared_ptr<Arena> arena_;
};

/// Those that the work in hand may use.
int thread_count();

/// Calls `work(y, count)` in parallel for each band of `band_rows` rows.
void for_each_band(int height, int band_rows, const std::function<void(int y, int count)>& work);

/// What is left to do for a band once those above it are finished.
using InOrder = std::function<void()>;

/// As `for_each_band`, then runs what `work` returned, from the top down. Few bands are in flight at once.
void stream_bands(int height, int band_rows, const std::function<InOrder(int y, int count)>& work);

/// As `stream_bands`, for whole pictures, each as if in `Threads::run`. Few are in memory at once.
void stream_pictures(int count, const std::function<InOrder(int index)>& work);

}  // namespace tonemill
