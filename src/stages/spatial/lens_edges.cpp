// What a lens does toward the edges of its picture.

#include <cmath>

#include "stages/stage.h"

namespace tonemill::stages {

namespace {

/// False for a panorama, whose edges are not a lens's.
bool has_edges(const Context& s) {
  if (s.picture.shape.wraps) s.note({"left out, as a panorama has no edges"});
  return !s.picture.shape.wraps;
}

Value shade_toward_corners(Context& s, const Value& c) {
  s.needs("a pixel's position");
  if (!has_edges(s)) return c;
  const auto [width, height] = s.extent();
  const Value across = square(2 * (pixel_x() + 0.5) / width - 1);
  const Value down = square(2 * (pixel_y() + 0.5) / height - 1);
  const Value width_share = mix(0.5, std::pow(width / std::hypot(width, height), 2), s.number("roundness"));
  const Value radius = sqrt(mix(down, across, width_share));
  const Value start = s.number("start");
  return c * exp2(-s.number("stops") * square(max(radius - start, 0) / (1 - start)));
}

Value part_colours(Context& s, const Value& c) {
  s.needs("neighbouring pixels");
  if (!has_edges(s)) return c;
  s.picture.light_has_spread = true;
  const double centre_x = (s.extent().width - 1) / 2.0;
  const double centre_y = (s.extent().height - 1) / 2.0;
  // A channel is a band of wavelengths, so it is smeared as well as moved.
  const auto enlarged = [&](const Value& channel, const Value& by) {
    const Raster stored = s.plan.store(s.raster(channel));
    const auto at = [&](const Value& share) {
      return sample(stored, mix(pixel_x(), centre_x, share), mix(pixel_y(), centre_y, share));
    };
    return (at(by * 0.65) + at(by * 1.35)) / 2;
  };
  const Value amount = s.number("amount") / 100;
  return rgb(enlarged(c[0], amount), c[1], enlarged(c[2], -amount));
}

}  // namespace

Stage vignette() {
  return {.type = "vignette",
          .summary =
              "Darkens the picture toward its corners, as less light would, so that lamps there stay bright.",
          .source = "Stops that grow with the square of the distance",
          .parameters = {number("stops", 0.8, {-8, 8}, {-1, 3}, "stops",
                                "What the corners lose. Below 0 they gain."),
                         number("start", 0.25, {0, 0.95}, {0, 0.9}, "",
                                "Where it begins, from the centre at 0 to the corners at 1."),
                         number("roundness", 0, {0, 1}, {0, 1}, "",
                                "At 0 it follows the frame, and at 1 it is a circle.")},
          .role = Role::scene_light,
          .build = shade_toward_corners};
}

Stage chromatic_aberration() {
  return {.type = "chromatic_aberration",
          .summary = "Gives edges a fringe of colour that grows toward the corners, as a simple lens does.",
          .source = "Red and blue, each read twice along the line to the centre",
          .parameters = {number("amount", 0.12, {-5, 5}, {-0.5, 0.5}, "%",
                                "How much larger red's picture is than green's, and blue's smaller.")},
          .takes = whole_picture,
          .role = Role::scene_light,
          .build = part_colours};
}

}  // namespace tonemill::stages
