#include "drawing/canvas.h"

#include <stb_easy_font.h>

#include <algorithm>
#include <cmath>
#include <vector>

namespace tonemill {
namespace {

constexpr int text_scale = 2;

void make_drawable(std::string& words) {
  words.resize(std::min<std::size_t>(words.size(), 200));
  std::ranges::replace_if(
      words, [](unsigned char letter) { return letter < ' ' || letter > '~'; }, '?');
}

}  // namespace

Canvas::Canvas(Extent extent) : image(Image::interleaved(extent, 3, Sample::u8)) {
  std::fill(image.channels[0].at(0, 0), image.channels[0].at(0, extent.height), std::byte{28});
}

void Canvas::blend(int x, int y, const Colour& colour, double coverage) {
  if (x < 0 || y < 0 || x >= image.extent.width || y >= image.extent.height || coverage <= 0) return;
  for (int c = 0; c < 3; ++c)
    image.set(x, y, c, std::lerp(image.get(x, y, c), colour[c], std::min(coverage, 1.0)));
}

void Canvas::line(Point from, Point to, const Colour& colour, double width_pixels) {
  const Point way{to.x - from.x, to.y - from.y};
  const auto low = [&](double a, double b) { return static_cast<int>(std::min(a, b) - width_pixels - 1); };
  for (int y = low(from.y, to.y); y < std::max(from.y, to.y) + width_pixels + 1; ++y) {
    for (int x = low(from.x, to.x); x < std::max(from.x, to.x) + width_pixels + 1; ++x) {
      const double along = std::clamp(
          ((x - from.x) * way.x + (y - from.y) * way.y) / std::max(way.x * way.x + way.y * way.y, 1e-12), 0.0,
          1.0);
      blend(x, y, colour,
            (width_pixels + 1) / 2 - std::hypot(x - from.x - along * way.x, y - from.y - along * way.y));
    }
  }
}

int Canvas::width_of(std::string words) {
  make_drawable(words);
  return text_scale * stb_easy_font_width(words.data());
}

void Canvas::text(int x, int y, std::string words, const Colour& colour, int max_width) {
  struct Corner {
    float x, y, z, colour;
  };
  make_drawable(words);
  std::vector<std::array<Corner, 4>> quads(16 * words.size());
  quads.resize(stb_easy_font_print(0, 0, words.data(), nullptr, quads.data(),
                                   static_cast<int>(quads.size() * sizeof quads[0])));
  for (const auto& quad : quads) {
    const auto at = [](float position) { return text_scale * static_cast<int>(position); };
    for (int down = at(quad[0].y); down < at(quad[2].y); ++down) {
      for (int across = at(quad[0].x); across < std::min(at(quad[2].x), max_width); ++across)
        blend(x + across, y + down, colour, 1);
    }
  }
}

}  // namespace tonemill
