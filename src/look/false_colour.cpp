#include "look/false_colour.h"

#include "colour/encoding.h"
#include "colour/primaries.h"

namespace tonemill {

const std::vector<FalseColour>& false_colours() {
  static const std::vector<FalseColour> bands{
      {-6.5, {0.16, 0.05, 0.3}}, {-4.5, {0.15, 0.25, 0.75}}, {-2.5, {0.1, 0.6, 0.75}},
      {-0.5, {0.2, 0.6, 0.3}},   {0.5, {0.5, 0.5, 0.5}},     {2.5, {0.9, 0.85, 0.25}},
      {4.5, {0.95, 0.55, 0.15}}, {6.5, {0.85, 0.15, 0.15}},  {1000, {1, 1, 1}}};
  return bands;
}

void paint_false_colours(WorkingPicture& picture) {
  const Value light = decode(picture.colour, picture.signal);
  const Value stops = log2(luminance(light, picture.signal.primaries) / mid_grey);
  picture.colour = rgb(0, 0, 0);
  double from_stops = -1000;
  for (const auto& [below_stops, colour] : false_colours()) {
    picture.colour = select(stops < from_stops, picture.colour, rgb(colour[0], colour[1], colour[2]));
    from_stops = below_stops;
  }
  picture.signal = {.transfer = Transfer::srgb};
}

}  // namespace tonemill
