#include "jobs/info.h"

#include <nlohmann/json.hpp>

#include "jobs/look_choice.h"
#include "jobs/statistics.h"

namespace tonemill {
namespace {

using Json = nlohmann::ordered_json;

Json describe_image(const Path& path, const InputOptions& options) {
  const ImageFile image = open_input(path, options);
  const Statistics statistics = measure(*image.stored);
  return {
      {"file", path.string()},
      {"format", image.format},
      {"width", image.display.width},
      {"height", image.display.height},
      {"data_window", {image.data_x, image.data_y, image.stored->extent.width, image.stored->extent.height}},
      {"pixel_aspect", image.pixel_aspect},
      {"layers", image.layers},
      {"layer", image.layer},
      {"channels", image.channels},
      {"alpha", std::array{"none", "premultiplied", "straight"}[static_cast<std::size_t>(image.alpha)]},
      {"primaries", image.signal.primaries.name()},
      {"encoding", image.signal.encoding_name()},
      {"tagged", image.is_tagged},
      {"mean", statistics.mean},
      {"min", statistics.lowest},
      {"max", statistics.highest},
      {"negative_samples", statistics.negative},
      {"nonfinite_samples", statistics.non_finite},
      {"look", choose_look({}, &image).name}};
}

std::string plain(const Json& value) {
  if (value.is_string()) return value.get<std::string>();
  if (value.is_number_float()) return fmt::format("{:.7g}", value.get<double>());
  if (!value.is_array()) return value.dump();
  Names items;
  for (const Json& item : value) items.push_back(plain(item));
  return join(items);
}

}  // namespace

std::string describe_file(const Path& path, const InputOptions& options, bool as_json) {
  const Json facts = describe_image(path, options);
  if (as_json) return facts.dump(2, ' ', false, Json::error_handler_t::replace) + "\n";
  std::string text;
  for (const auto& [key, value] : facts.items()) {
    if (!plain(value).empty()) text += fmt::format("{:<18} {}\n", key, printable(plain(value)));
  }
  return text;
}

}  // namespace tonemill
