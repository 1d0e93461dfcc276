#include "stages/stage.h"

namespace tonemill::stages {

Stage contrast() {
  return {.type = "contrast",
          .summary = "Spreads each channel's stops about a pivot. Use it before the tone curve.",
          .source = "pivot · (x / pivot)^amount",
          .parameters = {number("amount", 1, {0.1, 3}, {0.5, 2}, "", "1 changes nothing."),
                         number("pivot", 0.18, {0.001, 10000}, {0.02, 1}, "", "The value that stays put.")},
          .role = Role::scene_light,
          .build = [](Context& s, const Value& c) {
            const Value pivot = s.number("pivot");
            return pivot * signed_pow(clamp(c / pivot, -1e10, 1e10), s.number("amount"));
          }};
}

}  // namespace tonemill::stages
