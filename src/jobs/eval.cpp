#include "jobs/eval.h"

#include <algorithm>

#include "formats/csv.h"
#include "jobs/file_assets.h"
#include "look/planner.h"

namespace tonemill {
namespace {

std::unique_ptr<Renderer> pointwise_renderer(const Look& look, Backend backend, int count) {
  FileAssets assets;
  const PlanInput input{.extent = {std::max(count, 1), 1}, .pointwise = Pointwise{"eval"}};
  return make_renderer(backend, plan_look(look, input, {}, assets).plan);
}

}  // namespace

std::vector<double> evaluate_colours(const Look& look, Backend backend, std::span<const float> colours) {
  const Extent extent{static_cast<int>(colours.size() / 3), 1};
  const auto renderer = pointwise_renderer(look, backend, extent.width);
  std::vector<double> results(colours.size());
  if (results.empty()) return results;
  renderer->render(
      {source_of(Image::interleaved(extent, 3, Sample::f32, const_cast<float*>(colours.data())))},
      Image::interleaved(extent, 3, Sample::f64, results.data()));
  return results;
}

std::string evaluate_csv(const LookOptions& options, const std::function<std::string()>& read_csv) {
  const Look look = choose_look(options).look;
  evaluate_colours(look, options.backend, {});  // A wrong look should not wait for the input to end.
  const std::vector<float> colours = Origin{"standard input"}.blame([&] { return read_rgb_csv(read_csv()); });
  const std::vector<double> results = evaluate_colours(look, options.backend, colours);
  std::string text;
  for (std::size_t i = 0; i < results.size(); i += 3) {
    text +=
        fmt::format("{:.9g},{:.9g},{:.9g}\n", results[i] + 0.0, results[i + 1] + 0.0, results[i + 2] + 0.0);
  }
  return text;
}

}  // namespace tonemill
