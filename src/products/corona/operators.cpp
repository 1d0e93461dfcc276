#include "products/corona/operators.h"

#include <algorithm>

namespace tonemill {

const std::vector<OperatorMapping>& operator_mappings() {
  using enum OperatorMapping::Schema;
  static const std::vector<OperatorMapping> all{
      {"SimpleExposure", "simple_exposure", seen, {{"simpleExposure", "stops", "Chaos.Overridable<flt32>"}}},
      {"WhiteBalance", "white_balance", seen, {{"colorTemperature", "temperature"}}},
      {"GreenMagentaTint", "green_magenta_tint", seen, {{"greenMagentaTint", "tint"}}},
      {"Tint", "tint", seen, {{"tint", "tint", "Chaos.Overridable<rgb4>"}}},
      {"Contrast", "contrast", seen, {{"contrast", "contrast"}}},
      {"Saturation", "saturation", seen, {{"saturation", "saturation"}}},
      {"ToneCurve",
       "tone_curve",
       seen,
       {{"highlights", "highlights"}, {"lights", "lights"}, {"darks", "darks"}, {"shadows", "shadows"}}},
      {"AcesOt", "aces_ot", seen, {{"opacity", "opacity"}}},
      {"Lut",
       "lut",
       seen,
       {{"path", "corona_path", "path"}, {"opacity", "opacity"}, {"logarithmic", "space", "bool"}}},
      {"Reinhard", "reinhard", assumed, {{"highlightCompression", "highlight_compression"}}},
      {"Filmic",
       "filmic",
       assumed,
       {{"highlightCompression", "highlight_compression"}, {"richShadows", "rich_shadows"}}},
      {"Vignette", "vignette", assumed, {{"intensity", "intensity"}, {"falloff", "falloff"}}},
      {"AdvancedFilmic",
       "advanced_filmic",
       assumed,
       {{"toeStrength", "toe_strength"},
        {"toeLength", "toe_length"},
        {"shoulderStrength", "shoulder_strength"},
        {"shoulderLength", "shoulder_length"},
        {"shoulderAngle", "shoulder_angle"}}},
      {"PhotographicExposure", "photographic_exposure", assumed},
      {"WhiteBalanceImproved", "white_balance_improved", assumed, {{"colorTemperature", "temperature"}}},
      {"LinearToSrgb", "linear_to_srgb", assumed, {}, false},
      {"SrgbToLinear", "srgb_to_linear", assumed, {}, false},
      {"LiftGammaGain", "lift_gamma_gain", unknown, {{"lift", "lift"}, {"gamma", "gamma"}, {"gain", "gain"}}},
      {"Curves",
       "curves",
       unknown,
       {{"master", "master"}, {"red", "red"}, {"green", "green"}, {"blue", "blue"}}}};
  return all;
}

const CoronaOperator::Field* field_for(const CoronaOperator& op, const OperatorMapping& mapping,
                                       std::size_t index) {
  if (const CoronaOperator::Field* named = op.field(mapping.fields[index].name)) return named;
  const auto is_named = [&](const OperatorMapping::Field& field) { return op.field(field.name) != nullptr; };
  const bool by_place = mapping.schema != OperatorMapping::Schema::seen &&
                        op.fields.size() == mapping.fields.size() + 1 &&
                        std::ranges::none_of(mapping.fields, is_named);
  return by_place ? &op.fields[index + 1] : nullptr;
}

const std::vector<PropertyMapping>& stage_properties() {
  static const std::vector<PropertyMapping> all{
      {"bloomGlare.enabled", "bloom_glare", "enabled"},
      {"bloomGlare.size", "bloom_glare", "size"},
      {"bloomGlare.threshold", "bloom_glare", "threshold"},
      {"bloomGlare.bloomIntensity", "bloom_glare", "bloom_intensity"},
      {"bloomGlare.glareIntensity", "bloom_glare", "glare_intensity"},
      {"bloomGlare.colorIntensity", "bloom_glare", "color_intensity"},
      {"bloomGlare.colorShift", "bloom_glare", "color_shift"},
      {"bloomGlare.streakCount", "bloom_glare", "streak_count"},
      {"bloomGlare.rotation", "bloom_glare", "rotation"},
      {"bloomGlare.streakBlur", "bloom_glare", "streak_blur"},
      {"sharpening.blurring.enable", "blur", "enabled"},
      {"blurring.radius", "blur", "radius"},
      {"sharpening.blurring.enable", "sharpen", "enabled"},
      {"sharpening.amount", "sharpen", "amount"},
      {"sharpening.radius", "sharpen", "radius"},
      {"colorMap.iso", "photographic_exposure", "iso"},
      {"colorMap.fStop", "photographic_exposure", "f_stop"},
      {"colorMap.shutterSpeed", "photographic_exposure", "shutter_speed"}};
  return all;
}

const std::vector<PropertyMapping>& flat_properties() {
  static const std::vector<PropertyMapping> all{
      {"colorMap.simpleExposure", "simple_exposure", "stops"},
      {"colorMap.usePhotographic", "photographic_exposure", "enabled"},
      {"colorMap.colorTemp", "white_balance", "temperature"},
      {"colorMap.greenMagentaTint", "green_magenta_tint", "tint"},
      {"colorMap.tint", "tint", "tint"},
      {"colorMap.highlightCompression", "reinhard", "highlight_compression"},
      {"colorMap.contrast", "contrast", "contrast"},
      {"colorMap.saturation", "saturation", "saturation"},
      {"colorMap.filmic.highlightCompression", "filmic", "highlight_compression"},
      {"colorMap.filmic.richShadows", "filmic", "rich_shadows"},
      {"colorMap.vignette.intensity", "vignette", "intensity"},
      {"colorMap.lut.enable", "lut", "enabled"},
      {"colorMap.lut.path", "lut", "corona_path"},
      {"colorMap.lut.opacity", "lut", "opacity"},
      {"colorMap.lut.convertToLog", "lut", "space"}};
  return all;
}

const Step* step_for_flat(const Look& look, const PropertyMapping& flat) {
  for (const std::string& type : {"corona." + flat.stage, "corona." + flat.stage + "_improved"}) {
    const auto found =
        std::ranges::find_if(look.steps, [&](const Step& step) { return step.stage->type == type; });
    if (found != look.steps.end()) return &*found;
  }
  return nullptr;
}

}  // namespace tonemill
