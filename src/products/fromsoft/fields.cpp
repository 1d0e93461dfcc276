#include "products/fromsoft/fields.h"

#include <set>

namespace tonemill {
namespace {

constexpr const char* bloom_group = "Bloom[Yebis]";
constexpr const char* glow_group = "Glow Filter-Editor";

}  // namespace

// The keys are as the games store them, with their capitals, spaces and misspelling.
const std::vector<FieldMapping>& field_mappings() {
  using enum FieldKind;
  const auto tone = [](const std::string& key, std::optional<double> built_in = {}, FieldKind kind = number) {
    return FieldName{tone_group, "GS Presents - " + key, kind, built_in};
  };
  const auto meter = [&](const std::string& key, double built_in) {
    return tone("ToneMap-AutoExposure " + key, built_in);
  };
  const auto glare = [](const std::string& key, FieldKind kind = number) {
    return FieldName{bloom_group, "Gs Presents-Glare" + key, kind};
  };
  static const std::vector<FieldMapping> all{
      {tone("ToneMap-Exposure"), "exposure", "exposure"},
      {tone("ToneMap-Enable AutoExposure", {}, flag), "exposure", "auto"},
      {tone("ToneMap-FreezeAdaptionFade", {}, flag), "exposure", "freeze"},
      {meter("Middle Gray", -2), "exposure", "middle_gray"},
      {meter("Center Weight", 4), "exposure", "centre_weight"},
      {meter("Adaption Max", 8), "exposure", "adaption_max"},
      {meter("Adaption Min", -8), "exposure", "adaption_min"},
      {meter("LightAdapt Speed", 1), "exposure", "light_speed"},
      {meter("DarkAdapt Speed", 0.5), "exposure", "dark_speed"},
      {tone("ToneMap-ToneMapMode", 7, count), "curve", "mode"},
      {tone("ToneMap-Contrast", 0.5), "curve", "filmic_contrast"},
      {tone("ToneMap-ReinhardContrast", 1.6), "curve", "contrast"},
      {tone("ToneMap-ReinhardWhiteBalance", 1.7), "curve", "white_balance"},
      {tone("ColorH"), "matrix", "hue"},
      {tone("ColorS"), "matrix", "saturation"},
      {tone("ColorV"), "matrix", "value"},
      {tone("Contrast"), "matrix", "contrast"},
      {{tone_group, "Tone Map Color Grading ColorScale"}, "matrix", "scale"},
      {{bloom_group, "Gs Presents【Bloom】 Enable", flag}, "bloom", "enabled"},
      {glare("NumLevels", count), "bloom", "levels"},
      {glare(" Luminance"), "bloom", "luminance"},
      {glare(" Threshold"), "bloom", "threshold"},
      {glare("Bloom Alpha"), "bloom", "alpha"},
      {glare("Bloom GaussianRadiusScale"), "bloom", "radius_scale"},
      {glare("Bloom Sturate Ctrl"), "bloom", "desaturation"},
      {glare("Bloom Smooth"), "bloom", "smooth"},
      {{glow_group, "Glow Filter-Glow Enable", flag}, "glow", "enabled"},
      {{glow_group, "Glow Filter - Glow NumLevels", count}, "glow", "levels"},
      {{glow_group, "Glow Filter - Blur Smoothness"}, "glow", "smoothness"},
      {{glow_group, "New Glow Filter-Glow - FinalColorScale"}, "glow", "scale"},
      {tone("Vignetting Power"), "vignette", "power"},
      {tone("Vignetting Range"), "vignette", "range"},
      {tone("Vignetting Shape"), "vignette", "shape"},
      {{grading_group, "Yebis-LutSourceId", name}, "grade", "lut_id"},
      {tone("Chromatic Aberration Enable", {}, flag), "aberration", "enabled"},
      {tone("ToneLateralDispersion[0]"), "aberration", "dispersion_0"},
      {tone("ToneLateralDispersion[1]"), "aberration", "dispersion_1"}};
  return all;
}

FieldName grading_switch() { return {grading_group, "Yebis-ColorGrading-Enable", FieldKind::flag}; }

bool is_post_processing(const Gparam::Group& group) {
  return group.key == tone_group || group.key == grading_group || group.key == bloom_group ||
         group.key == glow_group;
}

std::vector<std::int32_t> value_ids_of(const Gparam& file) {
  std::set<std::int32_t> ids;
  for (const Gparam::Group& group : file.groups) {
    if (!is_post_processing(group)) continue;
    for (const Gparam::Field& field : group.fields) {
      for (const Gparam::Row& row : field.rows) ids.insert(row.id);
    }
  }
  return {ids.begin(), ids.end()};
}

}  // namespace tonemill
