#include "jobs/info.h"

#include <nlohmann/json.hpp>

#include "analysis/statistics.h"
#include "products/look_choice.h"

namespace tonemill {
namespace {

using Json = Facts;

/// Only what the file has.
void describe_metadata(const ImageFile& image, Json& facts) {
  if (image.gain_map) facts["gain_map_headroom_stops"] = image.gain_map->hdr_headroom_stops;
  if (image.light.levels)
    facts.update({{"max_cll_nits", image.light.levels->brightest_pixel},
                  {"max_fall_nits", image.light.levels->brightest_frame}});
  if (image.light.display_peak_nits) facts["mastering_peak_nits"] = *image.light.display_peak_nits;
  if (image.clip)
    facts.update({{"seconds", image.clip->seconds},
                  {"frames", image.clip->frame_count},
                  {"sound", image.clip->sound}});
  if (image.frames_per_second) facts["fps"] = *image.frames_per_second;
  if (image.timecode) facts["timecode"] = *image.timecode;
  const Metadata& metadata = image.metadata;
  if (metadata.pixels_per_inch) facts["dpi"] = *metadata.pixels_per_inch;
  for (const auto& [name, text] : {std::pair("date", metadata.exif.date()),
                                   {"author", metadata.exif.main.text(Exif::artist)},
                                   {"copyright", metadata.exif.main.text(Exif::copyright)}}) {
    if (!text.empty()) facts[name] = text;
  }
}

Json describe_image(const Path& path, const InputOptions& options, const InputFiles& files) {
  const ImageFile image = open_input(path, options, files);
  const Statistics statistics = measure(*image.stored);
  Json facts{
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
      {"look", nullptr}};
  describe_metadata(image, facts);
  for (const Product& product : products()) {
    if (product.describe_image != nullptr) product.describe_image(image, facts);
  }
  if (facts["look"].is_null()) facts["look"] = choose_look({}, files, &image).name;
  return facts;
}

std::string plain(const Json& value) {
  if (value.is_string()) return value.get<std::string>();
  if (value.is_number_float()) return fmt::format("{:.7g}", value.get<double>());
  if (value.contains("class")) return plain(value["class"]) + (value["enabled"] ? "" : " (off)");
  if (value.contains("time")) {
    const std::string id = value["id"] == 0 ? "" : fmt::format(" (id {})", plain(value["id"]));
    return fmt::format("{} at {}{}", plain(value["value"]), plain(value["time"]), id);
  }
  if (!value.is_array()) return value.dump();
  Names items;
  for (const Json& item : value) items.push_back(plain(item));
  return join(items);
}

std::string as_lines(const Json& facts, const std::string& indent) {
  std::size_t width = 0;
  for (const auto& [key, value] : facts.items()) width = std::max(width, key.size());
  std::string text;
  for (const auto& [key, value] : facts.items()) {
    if (value.is_object()) {
      text += indent + printable(key) + (value.empty() ? ": none\n" : ":\n") + as_lines(value, indent + "  ");
    } else if (!plain(value).empty()) {
      text += fmt::format("{}{:<{}}  {}\n", indent, printable(key), width, printable(plain(value)));
    }
  }
  return text;
}

}  // namespace

std::string describe_file(const Path& path, const InputOptions& options, bool as_json) {
  Json facts{{"file", path.string()}};
  const InputFiles files;
  const std::optional<Facts> own = ask_products(&Product::describe_file, path, files);
  facts.update(own ? *own : describe_image(path, options, files));
  if (as_json) return facts.dump(2, ' ', false, Json::error_handler_t::replace) + "\n";
  return as_lines(facts, "");
}

}  // namespace tonemill
