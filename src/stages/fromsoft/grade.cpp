#include "colour/encoding.h"
#include "colour/inverse_cube.h"
#include "core/fail.h"
#include "stages/fromsoft/fromsoft.h"
#include "stages/grade/sdr_grade.h"

namespace tonemill::stages {

namespace {

constexpr int grading_size = 16;

SharedTable cube_of_strip(const Context& s, int id) {
  std::optional<Image> strip;
  if (id >= 0 && s.args.has("file"))
    strip = s.assets.grading_strip(s.args.text("file"), id, s.args.text_or("map", ""));
  const bool as_halves = s.args.text("storage") == "half";
  return make_cube(grading_size, [&](int r, int g, int b) {
    std::array<double, 3> entry{r / 15.0, g / 15.0, b / 15.0};
    for (int c = 0; c < 3; ++c) {
      if (strip) entry[c] = strip->get(r, g + grading_size * b, c);
      if (as_halves) entry[c] = SmallFloat{.rounding = Rounding::toward_zero}.narrow(entry[c]);
    }
    return entry;
  });
}

/// The games' 15/16 and 1/32 land on the first and last texel centres.
Value through(const SharedTable& cube, const Value& encoded) {
  return read_cube(cube, encoded * (cube->size - 1), Interpolation::trilinear);
}

Value through_strips(const Context& s, const Value& encoded) {
  const auto through_strip = [&](int id) {
    return id < 0 ? encoded : through(cube_of_strip(s, id), encoded);
  };
  const int id = s.args.integer("lut_id");
  if (!s.args.has("next_lut_id") || s.args.integer("next_lut_id") == id) return through_strip(id);
  s.rests_on("that two keys' strips are blended is inferred", Fidelity::derived);
  const Value first = through_strip(id);
  return mix(first, through_strip(s.args.integer("next_lut_id")), s.number("blend"));
}

Value light_before_grade(Context& s, const Value& c) {
  const Value codes =
      s.args.has("file")
          ? through(inverse_cube([&](const Value& x) { return through_strips(s, x); }, s.plan.uniforms), c)
          : c;
  const Signal encoded = std::exchange(s.signal(), s.signal().linear());
  return decode(codes, encoded);
}

Value grade_by_cube(Context& s, const Value& c) {
  Value encoded = c;
  if (s.signal().is_linear()) {
    s.signal().transfer = Transfer::gamma;
    encoded = encode(c, s.signal());
  }
  return through_strips(s, encoded);
}

}  // namespace

Stage fromsoft_grade() {
  return {.type = "fromsoft.grade",
          .summary =
              "The games' input power and 16³ grading cube. What comes out is ready for the screen, with no "
              "further curve.",
          .source = fromsoft_observed,
          .parameters =
              {file("file",
                    "A grading package (TPF, in DCX or not, or unpacked to a folder), or one strip as PNG or "
                    "DDS. With none, the cube is an identity."),
               integer("lut_id", 0, {-1, 99999},
                       "LutSourceId, which picks the package's strip. -1 skips the cube."),
               text("map", "The map whose strips come first, such as m11_01."),
               integer("next_lut_id", unset, {-1, 99999}, "A second strip, for an hour between two keys."),
               number("blend", 0, {0, 1}, {0, 1}, "", "The second strip's share."),
               choice("storage", "float", {"float", "half"},
                      "Sekiro keeps the cube as floats, and Elden Ring as halves rounded toward zero.")},
          .takes = any_signal,
          .role = Role::grade,
          .build =
              [](Context& s, const Value& c) {
                return within_sdr(s, c, [&](const Value& sdr) { return grade_by_cube(s, sdr); });
              },
          .undo = light_before_grade};
}

}  // namespace tonemill::stages
