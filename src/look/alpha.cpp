#include "look/alpha.h"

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

}  // namespace tonemill
