#include "formats/lut/image_layout.h"

#include <algorithm>
#include <cmath>

#include "core/fail.h"

namespace tonemill {
namespace {

struct Layout {
  std::string name;
  int size;

  [[nodiscard]] int root() const { return static_cast<int>(std::lround(std::sqrt(size))); }

  [[nodiscard]] Extent extent() const {
    if (name == "fromsoft") return {size, size * size};
    return name == "strip" || name == "unity" ? Extent{size * size, size}
                                              : Extent{size * root(), size * root()};
  }

  /// The column and row, from the top, of an entry.
  [[nodiscard]] std::pair<int, int> place(int r, int g, int b) const {
    if (name == "strip") return {r + size * b, g};
    if (name == "unity") return {r + size * b, size - 1 - g};
    if (name == "fromsoft") return {r, g + size * b};
    if (name == "tiles") return {r + size * (b % root()), g + size * (b / root())};
    const auto [row, column] = std::div(r + size * (g + size * b), size * root());
    return {column, row};
  }
};

/// The layout at the size that gives this image, or for strips, a stack of which does.
std::optional<Layout> fitted(const std::string& name, Extent extent) {
  for (Layout layout{name, 2}; layout.size <= max_cube_size; ++layout.size) {
    const bool is_square = name == "hald" || name == "tiles";
    if (is_square && layout.root() * layout.root() != layout.size) continue;
    const bool is_stack =
        name == "strip" && extent.width == layout.extent().width && extent.height % layout.size == 0;
    if (layout.extent() == extent || is_stack) return layout;
  }
  return std::nullopt;
}

SharedTable cube_in(const Image& image, const Layout& layout, int index) {
  return make_cube(layout.size, [&](int r, int g, int b) {
    const auto [x, row] = layout.place(r, g, b);
    const int y = row + index * layout.size;
    return std::array{image.get(x, y, 0), image.get(x, y, 1), image.get(x, y, 2)};
  });
}

/// The sum of the steps between neighbours along one axis: of their sizes, or with their signs.
double steps_along(const Table& cube, int axis, bool as_sizes) {
  double sum = 0;
  for (int i = 0; i < cube.size * cube.size * cube.size; ++i) {
    std::array at{i % cube.size, i / cube.size % cube.size, i / cube.size / cube.size};
    const std::array from = at;
    if (++at[axis] == cube.size) continue;
    for (int c = 0; c < 3; ++c) {
      const double step = cube.at(c, at[0], at[1], at[2]) - cube.at(c, from[0], from[1], from[2]);
      sum += as_sizes ? std::abs(step) : step;
    }
  }
  return sum;
}

/// Unity's green runs up the image. Read the wrong way, it runs against red and blue.
Layout strip_or_unity(const Image& image, Layout layout) {
  const SharedTable cube = cube_in(image, layout, 0);
  const double agreement =
      steps_along(*cube, 1, false) * (steps_along(*cube, 0, false) + steps_along(*cube, 2, false));
  if (std::abs(agreement) < 0.01 * std::pow(layout.size, 4))
    fail("cannot tell which way green runs; give layout=strip or layout=unity");
  if (agreement < 0) layout.name = "unity";
  return layout;
}

/// Read in the wrong layout, a cube jumps about.
Layout smoothest(const Image& image, const std::vector<Layout>& layouts) {
  std::vector<std::pair<double, Layout>> ranked;
  for (const Layout& layout : layouts) {
    const SharedTable cube = cube_in(image, layout, 0);
    ranked.emplace_back(
        (steps_along(*cube, 0, true) + steps_along(*cube, 1, true) + steps_along(*cube, 2, true)) /
            layout.size / layout.size,
        layout);
  }
  std::ranges::sort(ranked, {}, &std::pair<double, Layout>::first);
  if (ranked[1].first <= 1.3 * ranked[0].first)
    fail("cannot tell whether this is a Hald image or tiles; give layout=hald or layout=tiles");
  return ranked[0].second;
}

Layout detect_layout(const Image& image) {
  const Extent extent = image.extent;
  if (const auto hald = fitted("hald", extent)) return smoothest(image, {*hald, {"tiles", hald->size}});
  if (const auto unity = fitted("unity", extent)) return strip_or_unity(image, {"strip", unity->size});
  if (const auto column = fitted("fromsoft", extent)) return *column;
  if (const auto atlas = fitted("strip", extent)) return *atlas;
  fail("a {} x {} image is in no LUT layout that we know", extent.width, extent.height);
}

}  // namespace

Lut lut_of_image(const Image& image, const std::string& layout_name, int index) {
  const std::optional<Layout> layout =
      layout_name == "auto" ? detect_layout(image) : fitted(layout_name, image.extent);
  if (!layout)
    fail("a {} x {} image cannot hold the layout {} at a size up to {}", image.extent.width,
         image.extent.height, layout_name, max_cube_size);
  const int count = image.extent.height / layout->extent().height;
  if (index >= count) fail("index is {}, but the image holds {} table{}", index, count, count > 1 ? "s" : "");
  Lut lut{{Lut::Cube{cube_in(image, *layout, index)}}};
  if (count > 1)
    lut.notes.push_back(fmt::format("the image holds {} tables; this is index {}", count, index));
  return lut;
}

Image image_of_cube(const Table& cube, const std::string& layout_name) {
  const Layout layout{layout_name, cube.size};
  Image image = Image::planar(layout.extent(), 3);
  for (int i = 0; i < cube.size * cube.size * cube.size; ++i) {
    const auto [x, y] = layout.place(i % cube.size, i / cube.size % cube.size, i / cube.size / cube.size);
    for (int c = 0; c < 3; ++c) image.set(x, y, c, cube.values[i * cube_channels + c]);
  }
  return image;
}

}  // namespace tonemill
