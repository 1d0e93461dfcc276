#include "stages/tone/reinhard.h"
#include "colour/primaries.h"

namespace tonemill::stages {

namespace {

constexpr const char* reinhard_paper = "Reinhard, Stark, Shirley and Ferwerda (2002)";

Parameter white_point() {
  return number("white", 4, {0.01, 1e6}, {1, 32}, "",
                "The value that comes out as 1. Brighter ones pass it.");
}

Value reinhard_gain(const Context& s, const Value& x) {
  return (1 + x / square(s.number("white"))) / (1 + x);
}

}  // namespace

Stage reinhard() {
  return {.type = "reinhard",
          .summary = "x / (1 + x), on each channel.",
          .source = reinhard_paper,
          .role = Role::tone_mapper,
          .build = [](Context&, const Value& c) { return reinhard_curve(c); }};
}

Stage reinhard_extended() {
  return {.type = "reinhard.extended",
          .summary = "Reinhard with a white point, on each channel.",
          .source = reinhard_paper,
          .parameters = {white_point()},
          .role = Role::tone_mapper,
          .build = [](Context& s, const Value& c) {
            return positive_light(c) * reinhard_gain(s, positive_light(c));
          }};
}

Stage reinhard_luminance() {
  return {
      .type = "reinhard.luminance",
      .summary =
          "Reinhard with a white point, on luminance: hue and saturation are kept, and channels can pass 1.",
      .source = reinhard_paper,
      .parameters = {white_point()},
      .role = Role::tone_mapper,
      .build = [](Context& s, const Value& c) {
        const Value x = positive_light(c);
        return x * reinhard_gain(s, max(luminance(x, s.signal().primaries), 0));
      }};
}

}  // namespace tonemill::stages
