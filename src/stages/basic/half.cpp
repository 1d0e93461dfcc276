#include "stages/stage.h"

namespace tonemill::stages {

Stage half() {
  return {.type = "half",
          .summary = "Stores the value as a half float does, clamped at 65504.",
          .source = "IEEE 754 binary16; Praxis",
          .parameters = {choice("rounding", "nearest", {"nearest", "toward-zero", "none"},
                                "Direct3D rounds toward zero. With none, only the clamp is left.")},
          .takes = any_signal,
          .role = Role::grade,
          .build = [](Context& s, const Value& c) {
            const std::string& rounding = s.args.text("rounding");
            if (rounding == "none") return clamp(c, -half_max, half_max);
            return narrow(c, {.rounding = rounding == "nearest" ? Rounding::nearest : Rounding::toward_zero});
          }};
}

}  // namespace tonemill::stages
