#include "look/alpha.h"

#include "colour/encoding.h"
#include "graph/functions.h"

namespace tonemill {

void take_alpha(WorkingPicture& picture, const Value& alpha, Alpha kind, AlphaTreatment treatment) {
  picture.alpha = alpha;
  picture.premultiplied = kind == Alpha::premultiplied;
  // What lies under a straight alpha of zero is not light, only left over.
  if (kind == Alpha::straight) picture.colour = select(alpha > 0, picture.colour, 0);
  if (treatment != AlphaTreatment::flatten) return;
  picture.convert_to(picture.signal.linear());
  picture.set_premultiplied(true);
  picture.alpha.reset();
}

void widen_alpha(WorkingPicture& picture) {
  if (!picture.alpha || picture.scene_alpha) return;
  picture.set_premultiplied(true);
  const Value alpha = *picture.alpha;
  const Value uncovered = saturate(largest(picture.colour) / (most_covered_light * max(alpha, 1e-9)) - 1);
  picture.scene_alpha = alpha;
  picture.alpha = mix(alpha, 1, uncovered);
}

void fit_alpha_to_codes(WorkingPicture& picture) {
  if (!picture.scene_alpha) return;
  // Viewers lay a picture over its background in codes, not in light.
  const Value coverage = *picture.alpha;
  const Value alpha = max(*picture.scene_alpha, saturate(largest(picture.colour)) * coverage);
  picture.colour = picture.colour * select(alpha < coverage, coverage / max(alpha, 1e-9), 1);
  picture.alpha = alpha;
  picture.scene_alpha.reset();
}

void lay_on_background(WorkingPicture& picture, const std::array<double, 3>& srgb_codes) {
  if (!picture.alpha) return;
  const Value behind =
      convert(rgb(srgb_codes[0], srgb_codes[1], srgb_codes[2]), {.transfer = Transfer::srgb}, picture.signal);
  if (!picture.signal.is_linear()) {
    picture.colour = saturate(picture.colour);
    fit_alpha_to_codes(picture);
  }
  picture.set_premultiplied(true);
  picture.colour = picture.colour + behind * (1 - picture.scene_alpha.value_or(*picture.alpha));
  picture.alpha.reset();
  picture.scene_alpha.reset();
}

}  // namespace tonemill
