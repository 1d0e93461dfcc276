#include "core/parallel.h"

#include <tbb/info.h>
#include <tbb/parallel_for.h>
#include <tbb/parallel_pipeline.h>
#include <tbb/task_arena.h>

#include <algorithm>
#include <optional>
#include <utility>
#include <vector>

namespace tonemill {
namespace {

void stream(int count, int in_flight, const std::function<InOrder(int)>& work) {
  int next = 0;
  const auto deal = [&](tbb::flow_control& flow) {
    if (next >= count) flow.stop();
    return next++;
  };
  // Held here, since the pipeline leaks what is waiting in it when something throws.
  std::vector<InOrder> waiting(in_flight);
  const auto start = [&](int index) {
    waiting[index % in_flight] = work(index);
    return index;
  };
  const auto finish = [&](int index) { std::exchange(waiting[index % in_flight], {})(); };
  tbb::parallel_pipeline(in_flight,
                         tbb::make_filter<void, int>(tbb::filter_mode::serial_in_order, deal) &
                             tbb::make_filter<int, int>(tbb::filter_mode::parallel, start) &
                             tbb::make_filter<int, void>(tbb::filter_mode::serial_in_order, finish));
}

}  // namespace

struct Threads::Arena : tbb::task_arena {
  using task_arena::task_arena;
};

Threads::Threads(std::optional<int> most) {
  if (most) arena_ = std::make_shared<Arena>(std::min(*most, tbb::info::default_concurrency()));
}

void Threads::run(const std::function<void()>& work) const {
  const auto isolated = [&] { tbb::this_task_arena::isolate(work); };
  if (!arena_) return isolated();
  arena_->execute(isolated);
}

int thread_count() { return tbb::this_task_arena::max_concurrency(); }

void for_each_band(int height, int band_rows, const std::function<void(int, int)>& work) {
  if (height <= band_rows) return work(0, height);
  tbb::parallel_for(0, height, band_rows, [&](int y) { work(y, std::min(band_rows, height - y)); });
}

void stream_bands(int height, int band_rows, const std::function<InOrder(int, int)>& work) {
  stream((height + band_rows - 1) / band_rows, 3 * thread_count(),
         [&](int band) { return work(band * band_rows, std::min(band_rows, height - band * band_rows)); });
}

void stream_pictures(int count, const std::function<InOrder(int)>& work) {
  constexpr int most_in_flight = 6;  // Further threads share each picture's bands.
  stream(count, std::min(2 * thread_count(), most_in_flight),
         [&](int index) { return tbb::this_task_arena::isolate([&] { return work(index); }); });
}

}  // namespace tonemill
