#include "products/fromsoft/import.h"

#include <algorithm>
#include <cmath>
#include <set>

#include "look/look_file.h"

namespace tonemill {
namespace {

const std::string tone_group = "Tone Map[Yebis]";
const std::string grading_group = "ColorGrading[Yebis]";
const std::string bloom_group = "Bloom[Yebis]";
const std::string glow_group = "Glow Filter-Editor";

struct Mapping {
  FieldName field;
  std::string stage;  ///< After "fromsoft.".
  std::string key;
};

// The keys are as the games store them, with their capitals, spaces and misspelling.
std::vector<Mapping> mappings() {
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
  return {{tone("ToneMap-Exposure"), "exposure", "exposure"},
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
          {{glow_group, "New Glow Filter-Glow - FinalColorScale"}, "glow", "scale"}};
}

class DrawParameterImport {
 public:
  DrawParameterImport(Game game, const std::vector<Bank>& banks, double hour)
      : game_(game),
        banks_(banks),
        hour_(static_cast<float>(hour)),
        look_(built_in_look(game_names()[static_cast<int>(game)])) {}

  Imported run() && {
    std::set<std::string> with_values;
    for (const Mapping& mapping : mappings()) {
      const std::optional<MergedField> field = read(mapping.field);
      if (!field) continue;
      with_values.insert(mapping.stage);
      Origin{"the field '" + mapping.field.key + "'"}.blame([&] { apply(mapping, field->value); });
    }
    const std::string lut = choose_lut();
    Step& scale = look_.step("input-scale");
    scale.args.set("scale", shortest(std::exp2(args("exposure").number("middle_gray")) / mid_grey));
    scale.comment =
        "Brings a mid grey of 0.18 to the game's middle gray. Set it to 1 for the game's own frames.";

    Names notes{fmt::format("contrast {}, white balance {}, exposure {}, {}",
                            args("curve").number("contrast"), args("curve").number("white_balance"),
                            args("exposure").number("exposure"), lut)};
    Names without;
    for (const char* stage : {"exposure", "bloom", "glow", "curve"}) {
      if (!with_values.contains(stage)) without.emplace_back(stage);
    }
    if (!without.empty())
      notes.push_back("no file sets these, so they keep the built-in look's values: " + join(without));
    if (const Names keys = unapplied(); !keys.empty())
      notes.push_back("read but not applied: " + join(keys, "; "));
    return {look_, notes};
  }

 private:
  Arguments& args(const std::string& stage) { return look_.step("fromsoft." + stage).args; }

  std::optional<MergedField> read(const FieldName& name) {
    handled_.insert(name.key);
    return merge_field(game_, banks_, name, hour_);
  }

  void apply(const Mapping& mapping, std::vector<double> value) {
    Step& step = look_.step("fromsoft." + mapping.stage);
    std::ranges::transform(value, value.begin(), shortest);
    if (mapping.key == "enabled") {
      step.enabled = value[0] >= 0.5;
    } else if (mapping.field.kind == FieldKind::flag) {
      step.args.set(mapping.key, value[0] >= 0.5);
    } else if (mapping.key == "levels") {  // The games cap it, and none is no effect.
      step.enabled = step.enabled && value[0] >= 1;
      step.args.set(mapping.key,
                    std::clamp(std::trunc(value[0]), 1.0, step.args.parameter("levels").legal.high));
    } else if (value.size() >= 3) {
      step.args.set(mapping.key, Numbers(value.begin(), value.begin() + 3));
    } else {
      const double number = mapping.key == "adaption_max" ? std::abs(value[0]) : value[0];
      step.args.set(mapping.key, mapping.field.kind == FieldKind::count ? std::trunc(number) : number);
    }
  }

  std::string choose_lut() {
    const auto enabled = read({grading_group, "Yebis-ColorGrading-Enable", FieldKind::flag});
    const auto ids = read({grading_group, "Yebis-LutSourceId", FieldKind::name});
    Arguments& grade = args("grade");
    if (enabled && enabled->value[0] < 0.5) {
      grade.set("lut_id", -1.0);
      return "grading off";
    }
    const std::map<double, double> by_id = ids ? ids->shares : std::map<double, double>{{0, 1}};
    std::vector<std::pair<double, double>> shares(by_id.begin(), by_id.end());
    std::ranges::stable_sort(shares, std::greater(), &std::pair<double, double>::second);
    Origin{"the field 'Yebis-LutSourceId'"}.blame([&] {
      grade.set("lut_id", shares[0].first);
      if (shares.size() > 1) grade.set("next_lut_id", shares[1].first);
    });
    if (shares.size() == 1)
      return fmt::format("LUT {}{}", shares[0].first, ids ? "" : " (no file names one)");
    grade.set("blend", shortest(shares[1].second / (shares[0].second + shares[1].second)));
    return fmt::format("LUT {} with {:.0f} % of LUT {}", shares[0].first, 100 * grade.number("blend"),
                       shares[1].first);
  }

  /// The fields left over, but for those that are switched off or known to change nothing.
  Names unapplied() {
    const auto is_off = [&](const std::string& key, const std::vector<double>& neutral) {
      const auto field = merge_field(game_, banks_, {tone_group, key}, hour_);
      return !field || field->value == neutral;
    };
    Names idle;
    if (is_off("GS Presents - Vignetting Power", {0})) idle.emplace_back("Vignetting");
    if (is_off("GS Presents - Chromatic Aberration Enable", {0}))
      idle.insert(idle.end(), {"Chromatic", "Dispersion"});
    if (is_off("Tone Map Color Grading ColorShift", {1, 1, 1, 0})) idle.emplace_back("ColorShift");
    if (game_ == Game::sekiro) idle.emplace_back("Glow Filter-Glow - Blur");

    Names keys;
    for (const Bank& bank : banks_) {
      for (const Gparam::Group& group : bank.file.groups) {
        if (!is_post_processing(group)) continue;
        for (const Gparam::Field& field : group.fields) {
          const auto is_in_key = [&](const std::string& word) {
            return field.key.find(word) != std::string::npos;
          };
          if (std::ranges::none_of(idle, is_in_key) && handled_.insert(field.key).second)
            keys.push_back(field.key);
        }
      }
    }
    return keys;
  }

  Game game_;
  const std::vector<Bank>& banks_;
  float hour_;
  Look look_;
  std::set<std::string> handled_;
};

}  // namespace

Names game_names() { return {"sekiro", "elden-ring"}; }

bool is_post_processing(const Gparam::Group& group) {
  return group.key == tone_group || group.key == grading_group || group.key == bloom_group ||
         group.key == glow_group;
}

Imported import_draw_parameters(Game game, const std::vector<Bank>& banks, double hour) {
  return DrawParameterImport(game, banks, hour).run();
}

}  // namespace tonemill
