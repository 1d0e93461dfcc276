#include "backends/curve_fit.h"

#include <algorithm>
#include <bit>
#include <cmath>
#include <limits>

#include "core/parallel.h"
#include "graph/evaluate.h"

namespace tonemill {
namespace {

constexpr int fraction_bits = 23;
constexpr int octave_count = 512;  // Every sign and exponent.
constexpr int deepest = 9;         // At most 2^9 pieces to an octave.
constexpr float missed = std::numeric_limits<float>::quiet_NaN();

struct Piece {
  std::uint32_t start_bits;
  int depth;  // It covers 2^-depth of its octave.
  float slope;
  float intercept;
};

/// Halves an octave until each part is straight enough.
class OctaveFitter {
 public:
  OctaveFitter(const Graph& function, std::span<const double> uniforms)
      : evaluator_(function, uniforms), input_(Image::interleaved({1, 1}, 1, Sample::f64, &x_)) {}

  std::vector<Piece> fit(std::uint32_t octave) {
    const std::uint32_t start = octave << fraction_bits;
    const std::uint32_t exponent = octave & 0xFF;
    if (exponent == 0) return {{start, deepest, 0, static_cast<float>(at(0).y)}};  // Black stays exact.
    if (exponent >= 0xFE) return {};
    // Pictures live in these octaves. Elsewhere only a function that is straight already is worth a table.
    const bool usual = octave >= 127 - 24 && octave < 127 + 16;
    min_depth_ = usual ? 4 : 1;
    max_depth_ = usual ? deepest : 1;
    pieces_.clear();
    divide(start, 0, at(start), at(start + (1U << fraction_bits)));
    return pieces_;
  }

 private:
  struct Point {
    double x, y;
  };

  Point at(std::uint32_t bits) {
    x_ = std::bit_cast<float>(bits);
    evaluator_.run({.layers = {&input_, 1}});
    return {x_, evaluator_.output(0)[0]};
  }

  void divide(std::uint32_t start, int depth, Point left, Point right) {
    const std::uint32_t middle_bits = start + (1U << (fraction_bits - depth - 1));
    const Point middle = at(middle_bits);
    const double slope = (right.y - left.y) / (right.x - left.x);
    const double error = (middle.y - (left.y + right.y) / 2) / 2;  // Once the chord is moved half-way.
    const double float_noise = std::max(1e-20, std::abs(middle.y) * std::numeric_limits<float>::epsilon());
    const double allowed = curve_tolerance * std::min(std::abs(middle.y), std::abs(slope * middle.x));
    if (depth >= min_depth_ && std::abs(error) <= std::max(allowed, float_noise)) {
      pieces_.push_back(
          {start, depth, static_cast<float>(slope), static_cast<float>(left.y - slope * left.x + error)});
    } else if (depth < max_depth_) {
      divide(start, depth + 1, left, middle);
      divide(middle_bits, depth + 1, middle, right);
    }
  }

  Evaluator evaluator_;
  double x_ = 0;
  Image input_;
  int min_depth_ = 0;
  int max_depth_ = 0;
  std::vector<Piece> pieces_;
};

/// The coarsest table that leaves out only the few pieces around kinks: a small one stays in the cache.
int table_depth(const std::vector<std::vector<Piece>>& octaves) {
  constexpr int kink_pieces = 8;
  std::array<int, deepest + 1> counts{};
  for (const auto& pieces : octaves) {
    for (const Piece& piece : pieces) ++counts[piece.depth];
  }
  int depth = deepest;
  while (depth > 5 && counts[depth] <= kink_pieces) --depth;
  return depth;
}

bool is_smooth(Op op) { return op >= Op::add && op <= Op::select_less; }
bool is_costly(Op op) { return op >= Op::log2 && op <= Op::pow; }

struct Ancestry {
  int root;              // The earliest step on which alone this one depends.
  int costly_step = -1;  // One that lies between.
  bool has_several = false;

  void descend_from(const Ancestry& parent) {
    root = parent.root;
    if (parent.costly_step < 0) return;
    has_several =
        has_several || parent.has_several || (costly_step >= 0 && costly_step != parent.costly_step);
    costly_step = parent.costly_step;
  }

  [[nodiscard]] bool is_curve(CurveChoice choice) const {
    return choice.needs_several ? has_several : costly_step >= 0;
  }
};

/// A step marked in `kept` is computed anyway, so what follows starts from it.
std::vector<Ancestry> trace_roots(const Graph& graph, const std::vector<bool>& kept, bool with_uniforms) {
  std::vector<Ancestry> result;
  for (int i = 0; i < graph.size(); ++i) {
    const Graph::Step& step = graph.steps[i];
    Ancestry own{-1, is_costly(step.value->op) ? i : -1};
    bool single = is_smooth(step.value->op);
    for (int a = 0; a < step.arg_count(); ++a) {
      const int arg = step.args[a];
      if (const Value& value = graph.steps[arg].value; !value->varies) {
        single = single && (with_uniforms || value->op == Op::constant);
        continue;
      }
      const Ancestry parent = kept[arg] ? Ancestry{arg} : result[arg];
      single = single && (own.root < 0 || own.root == parent.root);
      own.descend_from(parent);
    }
    result.push_back(single && own.root >= 0 ? own : Ancestry{i});
  }
  return result;
}

/// Steps back over the scales, offsets and clamps at a function's end. They merge into the sums that follow
/// at no cost, and a clamp's corner is exact there.
int before_trimmings(const Graph& graph, int at) {
  while (true) {
    const Graph::Step& step = graph.steps[at];
    if (step.value->op < Op::add || step.value->op > Op::max) return at;
    const bool left_varies = step.value->args[0]->varies;
    if (step.value->args[1]->varies && (left_varies || step.value->op == Op::divide)) return at;
    at = step.args[left_varies ? 0 : 1];
  }
}

}  // namespace

CurveTable fit_curve(const Graph& function, std::span<const double> uniforms) {
  std::vector<std::vector<Piece>> octaves(octave_count);
  for_each_band(octave_count, 4, [&](int first, int count) {
    OctaveFitter fitter(function, uniforms);
    for (int octave = first; octave < first + count; ++octave) octaves[octave] = fitter.fit(octave);
  });

  const int depth = table_depth(octaves);
  CurveTable table{fraction_bits - depth, std::vector<float>(std::size_t{2} * octave_count << depth, missed)};
  for (const auto& pieces : octaves) {
    for (const Piece& piece : pieces) {
      const bool is_zero = (piece.start_bits << 1) == 0;
      if (piece.depth > depth && !is_zero) continue;
      const std::size_t first = piece.start_bits >> table.shift;
      for (std::size_t i = first; i < first + (std::size_t{1} << std::max(depth - piece.depth, 0)); ++i) {
        table.pieces[2 * i] = piece.slope;
        table.pieces[2 * i + 1] = piece.intercept;
      }
    }
  }
  return table;
}

std::vector<int> find_curves(const Graph& graph, CurveChoice choice) {
  std::vector<bool> kept(graph.size());
  const std::vector<Ancestry> first = trace_roots(graph, kept, choice.with_uniforms);
  const auto keep = [&](int end) {
    if (first[end].is_curve(choice)) kept[before_trimmings(graph, end)] = true;
  };
  for (int i = 0; i < graph.size(); ++i) {
    for (int a = 0; a < graph.steps[i].arg_count(); ++a) {
      if (first[graph.steps[i].args[a]].root != first[i].root) keep(graph.steps[i].args[a]);
    }
  }
  for (const int output : graph.outputs) keep(output);
  std::vector<int> roots;
  for (const Ancestry& step : trace_roots(graph, kept, choice.with_uniforms))
    roots.push_back(step.is_curve(choice) ? step.root : -1);
  return roots;
}

std::vector<int> no_curves(const Graph& graph) {
  std::vector<int> roots(graph.size(), -1);
  return roots;
}

}  // namespace tonemill
