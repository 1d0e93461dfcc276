#include "look/size.h"

#include <cmath>

#include "core/fail.h"
#include "core/text.h"

namespace tonemill {

SizeRequest SizeRequest::parse(std::string_view typed) {
  const auto number = [&](std::string_view text, bool whole) {
    const std::optional<double> value = parse_number(text);
    if (!(value > 0 && value <= max_image_side) || (whole && *value != std::floor(*value))) {
      wrong_option({"size", excerpt(typed)},
                   fmt::format("it takes 1920x1080, 1920, x1080 or 50%, up to {} a side", max_image_side));
    }
    return *value;
  };
  if (typed.ends_with('%')) return {.scale = number(trim(typed.substr(0, typed.size() - 1)), false) / 100};
  const std::size_t cross = std::min(typed.find_first_of("xX"), typed.size());
  const std::string_view across = trim(typed.substr(0, cross));
  const std::string_view down = trim(typed.substr(std::min(cross + 1, typed.size())));
  SizeRequest request;
  if (!down.empty()) request.height = number(down, true);
  if (!across.empty() || down.empty()) request.width = number(across, true);
  return request;
}

Extent SizeRequest::of(Extent extent) const {
  double factor = height ? *height / extent.height : scale;
  if (width) factor = *width / extent.width;
  const auto whole = [](double side) { return std::max(std::llround(side), 1LL); };
  return checked_extent(whole(width.value_or(extent.width * factor)),
                        whole(height.value_or(extent.height * factor)));
}

Extent with_square_pixels(Extent extent, double pixel_aspect) {
  return SizeRequest{extent.width * std::max(pixel_aspect, 1.0), extent.height / std::min(pixel_aspect, 1.0)}
      .of(extent);
}

}  // namespace tonemill
