#include "core/parallel.h"

#include <tbb/global_control.h>
#include <tbb/parallel_for.h>
#include <tbb/parallel_pipeline.h>

#include <algorithm>
#include <optional>

namespace tonemill {
namespace {

constexpr auto thread_cap = tbb::global_control::max_allowed_parallelism;

}  // namespace

void limit_threads(int count) {
  static std::optional<tbb::global_control> control;
  control.reset();
  if (count > 0) control.emplace(thread_cap, count);
}

void for_each_band(int height, int band_rows, const std::function<void(int, int)>& work) {
  if (height <= band_rows) return work(0, height);
  tbb::parallel_for(0, height, band_rows, [&](int y) { work(y, std::min(band_rows, height - y)); });
}

void stream_bands(int height, int band_rows, const std::function<InOrder(int, int)>& work) {
  int next = 0;
  const auto deal = [&](tbb::flow_control& flow) {
    if (next >= height) flow.stop();
    return std::exchange(next, next + band_rows);
  };
  const auto run = [&](int y) { return work(y, std::min(band_rows, height - y)); };
  const auto finish = [](const InOrder& rest) { rest(); };
  tbb::parallel_pipeline(3 * tbb::global_control::active_value(thread_cap),
                         tbb::make_filter<void, int>(tbb::filter_mode::serial_in_order, deal) &
                             tbb::make_filter<int, InOrder>(tbb::filter_mode::parallel, run) &
                             tbb::make_filter<InOrder, void>(tbb::filter_mode::serial_in_order, finish));
}

}  // namespace tonemill
