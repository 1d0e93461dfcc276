#include "formats/metadata/gain_map_metadata.h"

#include <cmath>

#include "formats/byte_reader.h"

namespace tonemill {
namespace {

constexpr std::uint8_t has_three_channels = 0x80;
constexpr std::uint8_t uses_base_primaries = 0x40;
constexpr std::string_view gain_map_space =
    R"(xmlns:hdrgm="http://ns.adobe.com/hdr-gain-map/1.0/" hdrgm:Version="1.0")";

/// In the order of ISO 21496-1, by Adobe's names.
constexpr std::array<std::pair<const char*, GainMap::Three GainMap::*>, 5> channel_fields{
    {{"GainMapMin", &GainMap::lowest_stops},
     {"GainMapMax", &GainMap::highest_stops},
     {"Gamma", &GainMap::gamma},
     {"OffsetSDR", &GainMap::sdr_offset},
     {"OffsetHDR", &GainMap::hdr_offset}}};

double stated_number(const std::string& text) { return parse_number(trim(text)).value_or(NAN); }

std::optional<GainMap> apple_gain_map(const Xmp& xmp, const Exif& base) {
  const std::string headroom = xmp.value("HDRGainMapHeadroom");
  const std::optional<double> stops =
      headroom.empty() ? base.apple_headroom_stops() : std::log2(stated_number(headroom));
  return stops ? checked_gain_map({.hdr_headroom_stops = *stops, .is_apples = true}) : std::nullopt;
}

}  // namespace

std::optional<GainMap> checked_gain_map(const GainMap& map) {
  constexpr double most = 32;
  bool is_sound = std::abs(map.sdr_headroom_stops) < most && std::abs(map.hdr_headroom_stops) < most;
  for (const auto& [name, field] : channel_fields)
    is_sound =
        is_sound && std::ranges::all_of(map.*field, [](double number) { return std::abs(number) < most; });
  if (!is_sound || std::ranges::min(map.gamma) < 1 / most)
    fail("the file is damaged: its gain map's numbers are impossible");
  return map.hdr_headroom_stops > map.sdr_headroom_stops ? std::optional(map) : std::nullopt;
}

std::optional<GainMap> gain_map_of_iso(std::string_view bytes) {
  constexpr std::uint8_t shares_denominator = 0x08;  // In the drafts that some phones follow.
  ByteReader reader(bytes, "the gain map's metadata", std::endian::big);
  if (const auto version = reader.read<std::uint16_t>(); version != 0)
    fail("unsupported gain map: version {}", version);
  reader.take(2);
  const std::uint8_t flags = reader.u8();
  const std::uint64_t shared = (flags & shares_denominator) != 0 ? reader.u32() : 0;
  const auto ratio = [&] {
    const double top = reader.read<std::int32_t>();
    return top / static_cast<double>(shared != 0 ? shared : reader.u32());
  };
  GainMap map;
  map.sdr_headroom_stops = ratio();
  map.hdr_headroom_stops = ratio();
  for (int c = 0; c < 3; ++c) {
    for (const auto& [name, field] : channel_fields)
      (map.*field)[c] = c == 0 || (flags & has_three_channels) != 0 ? ratio() : (map.*field)[0];
  }
  return checked_gain_map(map);
}

std::optional<GainMap> gain_map_of_xmp(const Xmp& xmp, const Exif& base) {
  if (!xmp.value("HDRGainMapVersion").empty()) return apple_gain_map(xmp, base);
  if (xmp.value("GainMapMax").empty() || lower_case(xmp.value("BaseRenditionIsHDR")) == "true")
    return std::nullopt;
  GainMap map;
  for (const auto& [name, field] : channel_fields) {
    const Names values = xmp.values(name);
    for (std::size_t c = 0; c < 3 && !values.empty(); ++c)
      (map.*field)[c] = stated_number(values[c % values.size()]);
  }
  const auto number_or = [&](const char* name, double usual) {
    return xmp.value(name).empty() ? usual : stated_number(xmp.value(name));
  };
  map.sdr_headroom_stops = number_or("HDRCapacityMin", 0);
  map.hdr_headroom_stops = number_or("HDRCapacityMax", std::ranges::max(map.highest_stops));
  return checked_gain_map(map);
}

std::string iso_gain_map_bytes(const GainMap& map) {
  std::string bytes(4, 0);  // Its two versions.
  bytes += static_cast<char>(uses_base_primaries);
  const auto add = [&](double number) {
    constexpr std::int32_t denominator = 1000000;
    append_bytes(bytes, {static_cast<std::int32_t>(std::lround(number * denominator)), denominator},
                 std::endian::big);
  };
  add(map.sdr_headroom_stops);
  add(map.hdr_headroom_stops);
  for (const auto& [name, field] : channel_fields) add((map.*field)[0]);
  return bytes;
}

std::string gain_map_xmp(const GainMap& map) {
  std::string fields;
  for (const auto& [name, field] : channel_fields)
    fields += fmt::format(R"( hdrgm:{}="{:.6f}")", name, (map.*field)[0]);
  return xmp_with("", fmt::format(R"(<rdf:Description rdf:about="" {}{} hdrgm:HDRCapacityMin="{:.6f}" )"
                                  R"(hdrgm:HDRCapacityMax="{:.6f}" hdrgm:BaseRenditionIsHDR="False"/>)",
                                  gain_map_space, fields, map.sdr_headroom_stops, map.hdr_headroom_stops));
}

std::string base_xmp_description(std::size_t map_bytes) {
  const auto item = [](const std::string& fields) {
    return fmt::format(
        R"(<rdf:li rdf:parseType="Resource"><Container:Item {} Item:Mime="image/jpeg"/></rdf:li>)", fields);
  };
  return fmt::format(
      R"(<rdf:Description rdf:about="" xmlns:Container="http://ns.google.com/photos/1.0/container/" )"
      R"(xmlns:Item="http://ns.google.com/photos/1.0/container/item/" {}>)"
      R"(<Container:Directory><rdf:Seq>{}{}</rdf:Seq></Container:Directory></rdf:Description>)",
      gain_map_space, item(R"(Item:Semantic="Primary")"),
      item(fmt::format(R"(Item:Semantic="GainMap" Item:Length="{}")", map_bytes)));
}

}  // namespace tonemill
