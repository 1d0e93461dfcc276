#include "stages/tone/aces2/hue_tables.h"

#include <map>
#include <numbers>
#include <set>

namespace tonemill::aces2 {
namespace {

constexpr double radians_per_degree = std::numbers::pi / 180;

/// Red, yellow, green, cyan, blue and magenta, in the order of their hues.
constexpr std::array<Three<double>, 6> cube_corners{
    {{1, 0, 0}, {1, 1, 0}, {0, 1, 0}, {0, 1, 1}, {0, 0, 1}, {1, 0, 1}}};

double degrees_between(double from, double to) { return std::fmod(to - from + 720, 360); }

double hue_of(const Three<double>& Aab) {
  return degrees_between(0, std::atan2(Aab[2], Aab[1]) / radians_per_degree);
}

/// The first x above 0 at which `holds`: in strides, and then by halving.
template <class Condition>
double first_where(const Condition& holds, double stride, double most, double accuracy) {
  double high = stride;
  while (high < most && !holds(high)) high += stride;
  for (double low = high - stride; high - low > accuracy;) {
    const double middle = (low + high) / 2;
    (holds(middle) ? high : low) = middle;
  }
  return high;
}

Three<double> light_at(const Appearance& model, double J, double M, double hue) {
  return model.light(J, M * std::cos(hue * radians_per_degree), M * std::sin(hue * radians_per_degree));
}

/// A place on the path through the cube's six coloured corners.
Three<double> on_ridge(const Appearance& model, double scale, int corner, double way) {
  Three<double> light{};
  for (int c = 0; c < 3; ++c)
    light[c] = scale * mix(cube_corners[corner][c], cube_corners[(corner + 1) % 6][c], way);
  return model.of(light);
}

Cusp<double> cusp_at(const Display& display, double hue) {
  const auto hue_at = [&](int corner, double way) {
    return hue_of(on_ridge(display.model, display.peak, corner, way));
  };
  int corner = 0;
  double start = hue_at(0, 0);
  while (corner < 5 && degrees_between(start, hue) >= degrees_between(start, hue_at(corner, 1)))
    start = hue_at(++corner, 0);
  const double way = first_where(
      [&](double x) { return degrees_between(start, hue_at(corner, x)) > degrees_between(start, hue); }, 1, 1,
      1e-6);
  const auto [A, a, b] = on_ridge(display.model, display.peak, corner, way);
  return {lightness_from_achromatic(A),
          std::hypot(a, b) * (1 + 0.27 * 0.12)};  // Out as far as rounding takes it in.
}

/// That of the tightest curve from the cusp to white that lies outside the true gamut at five places.
double upper_power_at(const Display& display, const Cusp<double>& cusp, double hue) {
  std::vector<CompressionLine<double>> lines;
  for (const double way : {0.01, 0.1, 0.5, 0.8, 0.99})
    lines.emplace_back(display, cusp, mix(cusp.J, display.top_lightness, way), cusp.M);
  const auto encloses = [&](double gamma) {
    return std::ranges::all_of(lines, [&](const CompressionLine<double>& line) {
      const double M = line.gamut_limit(1 / gamma);
      return std::ranges::max(light_at(display.model, line.lightness_at(M), M, hue)) > display.peak;
    });
  };
  return 1 / first_where(encloses, 0.4, 5, 1e-4);
}

/// About a degree apart, and on every corner of the display's gamut and of ACEScg's.
std::vector<double> hues_to_solve(const Display& display, const Appearance& reach) {
  std::set<double> corners{0, 360};
  for (int corner = 0; corner < 6; ++corner) {
    const auto is_at_top = [&](double scale) {
      return on_ridge(reach, scale, corner, 0)[0] >= achromatic_from_grey(display.peak);
    };
    corners.insert(hue_of(on_ridge(reach, first_where(is_at_top, 8 * display.roof, 0, 1e-3), corner, 0)));
    corners.insert(hue_of(on_ridge(display.model, display.peak, corner, 0)));
  }
  std::vector<double> hues{0};
  for (const double corner : corners) {
    const double last = hues.back();
    const long count = std::max(std::lround(corner) - std::lround(last), corner > last ? 1L : 0L);
    for (long i = 1; i <= count; ++i)
      hues.push_back(mix(last, corner, static_cast<double>(i) / static_cast<double>(count)));
  }
  return hues;
}

// Pixels find their hue along the diamond |a| + |b| = 1, which needs no arc tangent.
constexpr int diamond_entries = 4097;

Value place_on_diamond(const Value& a, const Value& b) {
  const Value rise = b / max(abs(a) + abs(b), 1e-20);
  return select(a < 0, 3 - rise, 1 + rise) * ((diamond_entries - 1) / 4.0);
}

SharedTable around_diamond(const std::map<double, double>& by_hue) {
  Table table{diamond_entries, 1, {}};
  for (int i = 0; i < diamond_entries; ++i) {
    const double place = 4.0 * i / (diamond_entries - 1);
    const double b = 1 - abs(place - 2);
    const double hue = hue_of({0, (place > 2 ? -1 : 1) * (1 - abs(b)), b});
    const auto after = by_hue.upper_bound(std::min(hue, 359.999999));
    const auto before = std::prev(after);
    table.values.push_back(static_cast<float>(
        mix(before->second, after->second, (hue - before->first) / (after->first - before->first))));
  }
  return std::make_shared<Table>(std::move(table));
}

}  // namespace

AtHue at_hue(const Display& display, const Value& a, const Value& b) {
  const Appearance reach_model(acescg);
  std::map<double, double> cusp_lightness, cusp_colourfulness, upper_power, reach;
  for (const double hue : hues_to_solve(display, reach_model)) {
    const Cusp<double> cusp = cusp_at(display, hue);
    cusp_lightness[hue] = cusp.J;
    cusp_colourfulness[hue] = cusp.M;
    upper_power[hue] = upper_power_at(display, cusp, hue);
  }
  for (int hue = 0; hue <= 360; ++hue) {
    const auto is_outside = [&](double M) {
      return std::ranges::min(light_at(reach_model, display.top_lightness, M, hue)) < 0;
    };
    reach[hue] = first_where(is_outside, 50, 1300, 1e-2);
  }
  const Value place = place_on_diamond(a, b);
  const auto read = [&](const std::map<double, double>& by_hue) {
    return read_line(around_diamond(by_hue), place);
  };
  return {{read(cusp_lightness), read(cusp_colourfulness)}, read(upper_power), read(reach)};
}

}  // namespace tonemill::aces2
