#include "jobs/eval.h"

#include <algorithm>

#include "engine/pipeline.h"
#include "formats/csv.h"

namespace tonemill {

std::vector<double> evaluate_colours(const Look& look, std::span<const float> colours,
                                     const InputFiles& files) {
  const Extent extent{static_cast<int>(colours.size() / 3), 1};
  const Pipeline pipeline(look, {{std::max(extent.width, 1), 1}}, {{.pointwise = Pointwise{"eval"}}}, files);
  std::vector<double> results(colours.size());
  if (results.empty()) return results;
  const Image given = Image::interleaved(extent, 3, Sample::f32, const_cast<float*>(colours.data()));
  pipeline.render({image_file_of("numbers", given, {})},
                  sink_into(Image::interleaved(extent, 3, Sample::f64, results.data())));
  return results;
}

std::string evaluate_csv(const LookOptions& options, const Session& session,
                         const std::function<std::string()>& read_csv) {
  const InputFiles files(session);
  const Look look = choose_look(options, files).look;
  evaluate_colours(look, {}, files);  // A wrong look should not wait for the input to end.
  const std::vector<float> colours = Origin{"standard input"}.blame([&] { return read_rgb_csv(read_csv()); });
  const std::vector<double> results = evaluate_colours(look, colours, files);
  std::string text;
  for (std::size_t i = 0; i < results.size(); i += 3) {
    text +=
        fmt::format("{:.9g},{:.9g},{:.9g}\n", results[i] + 0.0, results[i + 1] + 0.0, results[i + 2] + 0.0);
  }
  return text;
}

}  // namespace tonemill
