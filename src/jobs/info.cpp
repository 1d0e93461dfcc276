#include "jobs/info.h"

#include <nlohmann/json.hpp>

#include "formats/corona/coffi.h"
#include "formats/corona/elements.h"
#include "formats/exr/exr.h"
#include "formats/fromsoft/dcx.h"
#include "formats/fromsoft/tpf.h"
#include "importers/fromsoft.h"
#include "jobs/corona_settings.h"
#include "jobs/look_choice.h"
#include "jobs/statistics.h"

namespace tonemill {
namespace {

using Json = nlohmann::ordered_json;

Json describe_operator(const CoronaOperator& op) {
  Json facts{{"class", "Chaos." + op.name + "Operator"},
             {"entity", op.entity},
             {"id", op.id},
             {"enabled", op.is_enabled()},
             {"params", Json::object()}};
  for (const CoronaOperator::Field& field : op.fields) {
    if (field.name == "enabled") continue;
    Json& value = facts["params"][field.name];
    for (const double number : field.numbers)
      value.push_back(field.type == "bool" ? Json(number != 0) : Json(shortest(number)));
    if (value.size() <= 1) value = value.empty() ? Json(field.text) : Json(value[0]);
  }
  return facts;
}

Json describe_conf(const Conf& conf) {
  Json facts{{"settings", Json::object()}};
  for (const Conf::Property& property : conf.properties) {
    if (lower_case(property.name) != "colormap.pipeline") {
      facts["settings"][property.name] = property.value;
    } else if (!property.value.empty()) {
      for (const CoronaOperator& op :
           Origin{property.place}.blame([&] { return decode_coffi(property.value); }))
        facts["stack"].push_back(describe_operator(op));
    }
  }
  return facts;
}

Json describe_image(const Path& path, const InputOptions& options) {
  const ImageFile image = open_input(path, options);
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
      {"look", is_corona_file(image) ? "from its Corona header" : choose_look({}, &image).name}};
  if (!is_corona_file(image)) return facts;
  facts["layers"] = Json::array();
  for (const Element& element : elements_of(image)) {
    facts["layers"].push_back(element.layer);
    facts["elements"][element.name] = element.is_tone_mapped ? "tone-mapped" : "raw";
  }
  facts.update(describe_conf(conf_of_header(image.attributes, path.string())));
  return facts;
}

Json describe_gparam(const Gparam& gparam) {
  Json facts{{"format", "GPARAM"},
             {"axis_offset_hours", gparam.has_day_axis ? gparam.axis_offset_hours : 0},
             {"groups", Json::object()}};
  for (const Gparam::Group& group : gparam.groups) {
    if (!is_post_processing(group)) continue;
    for (const Gparam::Field& field : group.fields) {
      Json& rows = facts["groups"][group.key][field.key] = Json::array();
      for (const Gparam::Row& row : field.rows) {
        Json value = Json::array();
        for (const double number : row.value) value.push_back(shortest(number));
        rows.push_back(
            {{"id", row.id}, {"time", shortest(row.time)}, {"value", value.size() == 1 ? value[0] : value}});
      }
    }
  }
  return facts;
}

Json describe_package(const std::vector<Texture>& textures) {
  Json facts{{"format", "TPF"}, {"textures", names_of(textures)}, {"strips", Json::object()}};
  for (const Texture& texture : textures) {
    if (const std::optional<int> id = lut_id_of(texture.name))
      facts["strips"][texture.name] = fmt::format("LUT {}", *id);
  }
  return facts;
}

Json describe_any(const Path& path, const InputOptions& options) {
  const Origin origin{path.string()};
  const std::string start = origin.blame([&] { return read_start(path, 1024); });
  if (!start.starts_with(exr_signature) && holds_corona_settings(path)) {
    Json facts{{"format", "Corona settings"}};
    facts.update(describe_conf(
        Conf::parse(origin.blame([&] { return read_file(path, max_conf_mib); }), path.string())));
    return facts;
  }
  if (!start.starts_with(dcx_signature) && !start.starts_with(tpf_signature) && !is_gparam(start))
    return describe_image(path, options);
  return origin.blame([&] {
    const std::string bytes = read_game_file(path);
    return bytes.starts_with(tpf_signature) ? describe_package(parse_tpf(bytes))
                                            : describe_gparam(parse_gparam(bytes));
  });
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
  facts.update(describe_any(path, options));
  if (as_json) return facts.dump(2, ' ', false, Json::error_handler_t::replace) + "\n";
  return as_lines(facts, "");
}

}  // namespace tonemill
