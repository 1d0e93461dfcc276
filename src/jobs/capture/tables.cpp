#include "jobs/capture/tables.h"

#include <cmath>

#include "colour/apply_lut.h"
#include "colour/encoding.h"
#include "graph/evaluate.h"
#include "graph/functions.h"

namespace tonemill {
namespace {

constexpr int curve_entries = 4096;

double shaped(double light) { return evaluate(capture_space().encode(light))[0]; }

/// Straight lines between points whose x rises, and level beyond them.
struct Polyline {
  std::vector<double> x, y;

  [[nodiscard]] double at(double where) const {
    const std::size_t right = std::upper_bound(x.begin() + 1, x.end() - 1, where) - x.begin();
    return std::lerp(y[right - 1], y[right],
                     std::clamp((where - x[right - 1]) / (x[right] - x[right - 1]), 0.0, 1.0));
  }
};

Polyline grey_line(const Image& values, int channel) {
  Polyline line;
  for (int i = 0; i < values.extent.width; ++i) {
    line.x.push_back(shaped(chart_colours().greys.get(i, 0, 0)));
    line.y.push_back(values.get(i, 0, channel));
  }
  return line;
}

SharedTable curve_table(const std::function<double(double)>& curve) {
  Table table{curve_entries, 1, {}};
  for (int i = 0; i < curve_entries; ++i)
    table.values.push_back(static_cast<float>(curve(i / (curve_entries - 1.0))));
  return std::make_shared<Table>(std::move(table));
}

/// From codes back to shaped light, where the grey response still rises.
Polyline inverse_of(const Polyline& response) {
  Polyline inverse;
  for (std::size_t first = 0, end = 1; end <= response.x.size(); ++end) {
    if (end < response.x.size() && response.y[end] <= response.y[first] + 1e-6) continue;
    // A run of one code stands for its middle. Black stands for black, and white for where it begins.
    const bool is_inside = first > 0 && end < response.x.size();
    inverse.x.push_back(response.y[first]);
    inverse.y.push_back(is_inside ? (response.x[first] + response.x[end - 1]) / 2 : response.x[first]);
    first = end;
  }
  return inverse;
}

/// Moves `light`, which is shaped, until the response gives `codes` for it. Where the response is clipped it
/// says nothing, and the light stays as it was guessed.
void undo_response(const Response& response, const std::array<Polyline, 3>& inverse, const Image& codes,
                   const Image& light) {
  constexpr int rounds = 12;
  for (int round = 0; round < rounds; ++round) {
    const Image got =
        compute(light, [&](const Value& u) { return response.of_light(capture_space().decode(u)); });
    for (int i = 0; i < 3 * light.extent.width; ++i) {
      const auto [x, c] = std::div(i, 3);
      const double step = inverse[c].at(codes.get(x, 0, c)) - inverse[c].at(got.get(x, 0, c));
      light.set(x, 0, c, std::clamp(light.get(x, 0, c) + (round < 4 ? step : step / 2), 0.0, 1.0));
    }
  }
}

/// Past the code at which the response clips, an operator is taken to keep its last gain.
void extend_past_clipping(const Image& light, const Image& codes, const std::array<Polyline, 3>& inverse) {
  const Polyline input = grey_line(codes, 0);
  for (int c = 0; c < 3; ++c) {
    for (int x = 1; x < light.extent.width; ++x) {
      const bool is_clipped = codes.get(x, 0, c) >= inverse[c].x.back() - 1e-6;
      if (is_clipped) light.set(x, 0, c, std::min(light.get(x - 1, 0, c) + input.x[x] - input.x[x - 1], 1.0));
    }
  }
}

/// A place in the lattice, or a step between two: red, green and blue.
using LatticePoint = std::array<int, 3>;

std::vector<LatticePoint> steps_to_neighbours(Filling::Unclip unclip) {
  std::vector<LatticePoint> steps;
  for (const int blue : {-1, 0, 1}) {
    for (const int green : {-1, 0, 1}) {
      for (const int red : {-1, 0, 1}) {
        const int axes = std::abs(red) + std::abs(green) + std::abs(blue);
        if (axes == 1 || (axes > 1 && unclip == Filling::Unclip::every_way))
          steps.push_back({red, green, blue});
      }
    }
  }
  return steps;
}

double lattice_value(const Image& lattice, const LatticePoint& point, int channel) {
  const int size = static_cast<int>(lattice_levels().size());
  return lattice.get((point[2] * size + point[1]) * size + point[0], 0, channel);
}

/// For a clipped point: the mean of the linear extrapolations from each pair of unclipped neighbours that
/// lie in line with it.
double extrapolated(const Image& lattice, const LatticePoint& point, int channel, const Filling& filling) {
  const auto is_clipped = [&](double value) { return value < 1e-5 || value > filling.white - 1e-5; };
  const double own = lattice_value(lattice, point, channel);
  if (filling.unclip == Filling::Unclip::no || !is_clipped(own) || point[channel] == 0) return own;

  const auto unclipped_at = [&](const LatticePoint& step, int count) -> std::optional<double> {
    LatticePoint other{};
    for (int axis = 0; axis < 3; ++axis) {
      other[axis] = point[axis] + count * step[axis];
      // The first level is black, which is on no line that is even in stops.
      if (other[axis] < 1 || other[axis] >= std::ssize(lattice_levels())) return std::nullopt;
    }
    const double value = lattice_value(lattice, other, channel);
    return is_clipped(value) ? std::nullopt : std::optional(value);
  };
  double sum = 0;
  int count = 0;
  for (const LatticePoint& step : steps_to_neighbours(filling.unclip)) {
    const std::optional<double> next = unclipped_at(step, 1);
    const std::optional<double> beyond = unclipped_at(step, 2);
    if (!next || !beyond) continue;
    sum += 2 * *next - *beyond;
    ++count;
  }
  if (count == 0) return own;
  const bool is_black = own < filling.white / 2;
  return is_black ? std::min(sum / count, own) : std::max(sum / count, own);
}

}  // namespace

Lut measured_curves(const Image& grey_codes) {
  Lut::Curves curves;
  for (int c = 0; c < 3; ++c)
    curves.channels[c] = curve_table([line = grey_line(grey_codes, c)](double u) { return line.at(u); });
  return {{curves}};
}

Lut measured_cube(const Image& lattice_values, const Image& grey_values, Filling filling) {
  const int size = static_cast<int>(lattice_levels().size());
  Polyline levels;
  for (const double level : lattice_levels()) {
    levels.y.push_back(static_cast<double>(levels.x.size()));
    levels.x.push_back(shaped(level));
  }
  const Polyline greys = grey_line(grey_values, 1);
  const SharedTable shaper = curve_table([&](double u) {
    const double position = levels.at(u);
    const int cell = std::min(static_cast<int>(position), size - 2);
    const double low = greys.at(levels.x[cell]);
    const double rise = greys.at(levels.x[cell + 1]) - low;
    // Below the first level, stops mean nothing. A small rise is mostly rounding.
    const bool by_greys = (filling.follows_greys || cell == 0) && rise > (cell == 0 ? 0 : 0.03 * low);
    return (by_greys ? cell + std::clamp((greys.at(u) - low) / rise, 0.0, 1.0) : position) / (size - 1);
  });
  const SharedTable cube = make_cube(size, [&](int r, int g, int b) {
    const auto value = [&](int c) { return extrapolated(lattice_values, {r, g, b}, c, filling); };
    return std::array{value(0), value(1), value(2)};
  });
  return {{Lut::Curves{{shaper, shaper, shaper}}, Lut::Cube{cube}}};
}

Patches table_values(const Response& response, const Patches& codes) {
  if (!response.is_operator()) return codes;
  const Patches& chart = chart_colours();
  const Image neutral = compute(chart.greys, [&](const Value& c) { return response.of_light(c); });
  std::array<Polyline, 3> inverse;
  for (int c = 0; c < 3; ++c) inverse[c] = inverse_of(grey_line(neutral, c));
  const auto shape = capture_space().encode;
  Patches values;
  values.greys = compute(chart.greys, shape);
  undo_response(response, inverse, codes.greys, values.greys);
  extend_past_clipping(values.greys, codes.greys, inverse);
  values.lattice = compute(
      chart.lattice, [&](const Value& c) { return apply_lut(measured_curves(values.greys), shape(c)); });
  undo_response(response, inverse, codes.lattice, values.lattice);
  return values;
}

std::vector<Candidate> cube_candidates(const Response& response, const Patches& values) {
  std::vector<Candidate> candidates;
  const auto add = [&](const std::function<Value(const Value&)>& of_codes,
                       const std::optional<std::string>& gives) {
    const Image lattice = compute(values.lattice, of_codes);
    const Image greys = compute(values.greys, of_codes);
    const double white = evaluate(of_codes(rgb(1, 1, 1)))[0];
    for (const auto unclip : {Filling::Unclip::no, Filling::Unclip::along_axes, Filling::Unclip::every_way}) {
      for (const bool follows_greys : {false, true})
        candidates.push_back(table_candidate(response,
                                             measured_cube(lattice, greys, {follows_greys, unclip, white}),
                                             "a shaped 3D LUT", gives));
    }
  };
  add(std::identity(), {});
  if (response.is_operator() || response.signal.is_absolute()) return candidates;
  // Where a matrix takes a channel through zero, it is straight in light and steep in codes.
  const auto light = [&](const Value& codes) { return decode(codes, response.signal); };
  add(light, "linear");
  // Where the ratios between channels are kept, they are straight in stops.
  if (response.signal.primaries.matches(rec709))
    add([&](const Value& codes) { return capture_space().encode(light(codes)); }, "log");
  return candidates;
}

Candidate table_candidate(const Response& response, Lut table, std::string form,
                          const std::optional<std::string>& gives) {
  const Signal& signal = response.signal;
  table.usual_settings = {
      "space=log", fmt::format("log_knee={}", capture_shaper.knee),
      fmt::format("log_top={}", capture_shaper.top),
      "output=" + gives.value_or(response.is_operator() ? "log" : name_of(signal.transfer))};
  if (!response.is_operator() && !signal.primaries.matches(rec709))
    table.usual_settings.push_back("output_primaries=" + signal.primaries.name());
  Candidate candidate{{}, std::move(form), table};
  candidate.look.add("lut").args.set("file", std::string(trial_table));
  if (!response.is_operator()) set_output(candidate.look, response.signal, name_of(response.signal.transfer));
  return candidate;
}

}  // namespace tonemill
