#include "colour/lut_spaces.h"

#include <algorithm>
#include <cmath>

#include "colour/apply_lut.h"
#include "colour/encoding.h"
#include "graph/functions.h"

namespace tonemill {
namespace {

/// c log10(a x + b) + d above the cut, and e x + f below. The figures are the makers'.
struct CameraLog {
  std::string_view name;
  double cut, a, b, c, d, e, f;
  Primaries primaries;
};

constexpr double log2_of_10 = std::numbers::ln10 / std::numbers::ln2;

constexpr std::array<CameraLog, 5> camera_logs{{
    {"acescct", 0.0078125, 1, 0, log2_of_10 / 17.52, 9.72 / 17.52, 10.5402377416545, 0.0729055341958355,
     acescg},
    {"logc3",
     0.010591,
     5.555556,
     0.052272,
     0.247190,
     0.385537,
     5.367655,
     0.092809,
     {{0.684, 0.313}, {0.221, 0.848}, {0.0861, -0.102}, d65}},
    // LogC at EI 1000 as Unity has it: with no straight toe, in Rec.709.
    {"logc-unity", -0.008, 5.555556, 0.047996, 0.244161, 0.386036, 1, -1, rec709},
    {"slog3",
     0.01125,
     1 / 0.19,
     0.01 / 0.19,
     261.5 / 1023,
     420.0 / 1023,
     (171.2102946929 - 95) / 0.01125 / 1023,
     95.0 / 1023,
     {{0.766, 0.275}, {0.225, 0.8}, {0.089, -0.087}, d65}},
    {"vlog",
     0.01,
     1,
     0.00873,
     0.241514,
     0.598206,
     5.6,
     0.125,
     {{0.73, 0.28}, {0.165, 0.84}, {0.1, -0.03}, d65}},
}};

LutSpace space_of(const CameraLog& k) {
  return {.encode =
              [k](const Value& x) {
                return select(x < k.cut, k.e * x + k.f, k.c / log2_of_10 * log2(k.a * x + k.b) + k.d);
              },
          .decode =
              [k](const Value& v) {
                return select(v < k.e * k.cut + k.f, (v - k.f) / k.e,
                              (exp2((min(v, 2) - k.d) * (log2_of_10 / k.c)) - k.b) / k.a);
              },
          .primaries = k.primaries,
          .is_for_scenes = true};
}

}  // namespace

Names lut_space_names() {
  Names names = transfer_names();
  names.insert(names.end(), {"log", "reinhard"});
  for (const CameraLog& camera : camera_logs) names.emplace_back(camera.name);
  return names;
}

LutSpace lut_space(const std::string& name, const Signal& light, const Lut::Log& shaper) {
  if (const auto* camera = std::ranges::find(camera_logs, name, &CameraLog::name);
      camera != camera_logs.end())
    return space_of(*camera);
  if (name == "log") {
    return {
        .encode = [shaper](const Value& x) { return apply_lut({{shaper}}, x); },
        .decode = [shaper](const Value& u) { return shaper.knee * (exp2(saturate(u) * shaper.stops()) - 1); },
        .is_for_scenes = true};
  }
  if (name == "reinhard") {
    return {.encode = [](const Value& x) { return max(x, 0) / (1 + max(x, 0)); },
            .decode = [](const Value& u) { return u / max(1 - u, 1e-6); },
            .is_for_scenes = true};
  }
  Signal signal = light;
  signal.transfer = transfer_named(name);
  return {.encode = [signal](const Value& x) { return encode(x, signal); },
          .decode = [signal](const Value& v) { return decode(v, signal); },
          .primaries = signal.is_absolute() ? std::optional(rec2020) : std::nullopt,
          .transfer = signal.transfer};
}

}  // namespace tonemill
