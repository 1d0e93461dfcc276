#include "colour/primaries.h"
#include "stages/stage.h"

namespace tonemill::stages {

Stage saturation() {
  return {.type = "saturation",
          .summary = "Moves colours toward or away from the grey of the same luminance.",
          .source = "Y + amount · (c − Y)",
          .parameters = {number("amount", 1, {0, 10}, {0, 2}, "", "0 is grey, and 1 changes nothing.")},
          .takes = any_signal,
          .role = Role::grade,
          .build = [](Context& s, const Value& c) {
            return mix(luminance(c, s.signal().primaries), c, s.number("amount"));
          }};
}

}  // namespace tonemill::stages
