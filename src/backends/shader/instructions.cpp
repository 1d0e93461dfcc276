#include "backends/shader/instructions.h"

#include <fmt/format.h>

#include <cmath>
#include <stdexcept>

#include "core/text.h"

namespace tonemill::shader {
namespace {

using Variables = std::vector<Functions::Variable>;

Variables parameters_of(std::size_t count, std::string_view type) {
  Variables parameters;
  for (std::size_t i = 0; i < count; ++i) parameters.push_back({type, std::string(1, "abcd"[i])});
  return parameters;
}

std::string define_narrow(Functions& f, SmallFloat format) {
  const Language& l = f.language;
  const bool is_nearest = format.rounding == Rounding::nearest;
  const std::string name =
      fmt::format("tm_{}_to_{}_bits", is_nearest ? "round" : "cut", format.fraction_bits);
  const Functions::Variable held{l.scalar, "x",
                                 fmt::format("clamp(a, -{0}, {0})", literal(format.largest()))};
  const std::string_view whole = is_nearest ? l.round_even : "trunc";
  if (!l.has_bits()) {
    const std::string unit =
        fmt::format("exp2(floor(log2(max(abs(x), {}))) - {}.0)",
                    literal(std::exp2(SmallFloat::lowest_exponent)), format.fraction_bits);
    return f.define(l.scalar, name, parameters_of(1, l.scalar), {held, {l.scalar, "unit", unit}},
                    fmt::format("{}(x / unit) * unit", whole));
  }
  return f.define(l.scalar, name, parameters_of(1, l.scalar),
                  {held,
                   {l.bits, "e",
                    fmt::format("max(({}(x) >> 23u) & 255u, {}u) - {}u", l.bits_of,
                                127 + SmallFloat::lowest_exponent, format.fraction_bits)}},
                  fmt::format("{0}(x * {1}((254u - e) << 23u)) * {1}(e << 23u)", whole, l.from_bits));
}

std::string define_on_one_channel(Functions& f, const Node& node, const std::string& entry) {
  const Language& l = f.language;
  const auto define = [&](const std::string& name, const Variables& locals, const std::string& result) {
    return f.define(l.scalar, name, parameters_of(node.args.size(), l.scalar), locals, result);
  };
  switch (node.op) {
  case Op::select_less: return define("tm_if_less", {}, f.choose("a < b", "c", "d"));
  case Op::sqrt: return define("tm_sqrt", {}, "sqrt(max(a, 0.0))");
  case Op::log2: return define("tm_log2", {}, "log2(max(a, 1.17549435e-38))");
  case Op::pow:
    return define("tm_pow", {},
                  f.choose("a > 0.0", "exp2(min(b * log2(max(a, 1.17549435e-38)), 127.0))", "0.0"));
  case Op::log1p:
    return define("tm_log1p", {{l.scalar, "z", "a / (2.0 + a)"}, {l.scalar, "q", "z * z"}},
                  "z * (2.0 + q * (0.66666667 + q * (0.4 + q * 0.28571429)))");
  case Op::expm1:
    return define(
        "tm_expm1", {},
        "a + a * a * (0.5 + a * (0.16666667 + a * (0.041666667 + a * (0.0083333333 + a * 0.0013888889))))");
  case Op::finite: {
    const auto cleaned = [&](const std::string& is_finite, const std::string& is_infinity) {
      return f.choose(is_finite, fmt::format("clamp(a, -{0}, {0})", literal(max_light)),
                      f.choose(is_infinity, literal(half_max), "0.0"));
    };
    if (!l.has_bits()) return define("tm_finite", {}, cleaned("abs(a) < 3.4e38", "a > 0.0"));
    // By its bits, since a compiler may assume that no float is NaN.
    return define("tm_finite", {{l.bits, "u", fmt::format("{}(a)", l.bits_of)}},
                  cleaned("(u & 0x7FFFFFFFu) < 0x7F800000u", "u == 0x7F800000u"));
  }
  case Op::narrow: return define_narrow(f, node.small_float());
  case Op::line:
    return define(entry + "_line",
                  {{l.scalar, "p", fmt::format("clamp(a, 0.0, {}.0)", node.table->size - 1)},
                   {l.integer, "i", fmt::format("clamp({}(p), 0, {})", l.integer, node.table->size - 2)},
                   {l.scalar, "low", entry + "(i).x"}},
                  fmt::format("low + ({}(i + 1).x - low) * (p - {}(i))", entry, l.scalar));
  default: throw std::logic_error("not an instruction that needs a function");
  }
}

std::string define_cube_read(Functions& f, const Node& node, const std::string& entry) {
  const Language& l = f.language;
  const int size = node.table->size;
  const std::array steps{1, size, size * size};
  Variables locals;
  for (const char axis : {'a', 'b', 'c'}) {
    locals.push_back(
        {l.integer, fmt::format("i{}", axis),
         fmt::format("clamp({}(clamp({}, 0.0, {}.0)), 0, {})", l.integer, axis, size, size - 2)});
    locals.push_back({l.scalar, fmt::format("t{}", axis),
                      fmt::format("clamp({0} - {1}(i{0}), 0.0, 1.0)", axis, l.scalar)});
  }
  locals.push_back({l.integer, "i", fmt::format("ia + {} * ib + {} * ic", steps[1], steps[2])});
  const auto at = [&](const auto& offset) { return fmt::format("{}(i + {})", entry, offset); };
  const auto mix = [](const std::string& low, const std::string& high, const char* way) {
    return fmt::format("{0} + ({1} - {0}) * {2}", low, high, way);
  };
  if (node.op == Op::trilinear) {
    for (int edge = 0; edge < 4; ++edge) {
      const int offset = edge % 2 * steps[1] + edge / 2 * steps[2];
      locals.push_back({l.vector, fmt::format("e{}", edge), mix(at(offset), at(offset + 1), "ta")});
    }
    locals.insert(locals.end(),
                  {{l.vector, "f0", mix("e0", "e1", "tb")}, {l.vector, "f1", mix("e2", "e3", "tb")}});
    return f.define(l.vector, entry + "_trilinear", parameters_of(3, l.scalar), locals,
                    mix("f0", "f1", "tc"));
  }
  const auto step_of = [&](const std::string& way) {
    return f.choose("ta == " + way, "1",
                    f.choose("tb == " + way, std::to_string(steps[1]), std::to_string(steps[2])));
  };
  const int diagonal = steps[0] + steps[1] + steps[2];
  locals.insert(locals.end(), {{l.scalar, "high", "max(max(ta, tb), tc)"},
                               {l.scalar, "low", "min(min(ta, tb), tc)"},
                               {l.scalar, "mid", "max(min(ta, tb), min(max(ta, tb), tc))"},
                               {l.integer, "first", step_of("high")},
                               {l.integer, "last", step_of("low")}});
  return f.define(l.vector, entry + "_tetrahedral", parameters_of(3, l.scalar), locals,
                  fmt::format("{} * (1.0 - high) + {} * (high - mid) + {} * (mid - low) + {} * low", at(0),
                              at("first"), at(fmt::format("{} - last", diagonal)), at(diagonal)));
}

}  // namespace

std::string define_instruction(Functions& functions, const Node& node, const std::string& table_entry) {
  if (is_cube_read(node.op)) return define_cube_read(functions, node, table_entry);
  std::string name = define_on_one_channel(functions, node, table_entry);
  if (node.width == 1) return name;
  // WGSL has no overloading, and HLSL 2021 no choice on vectors.
  const std::string_view vector = functions.language.vector;
  const Variables parameters = parameters_of(node.args.size(), vector);
  Names channels;
  for (const char* channel : {".x", ".y", ".z"}) {
    Names args;
    for (const Functions::Variable& parameter : parameters) args.push_back(parameter.name + channel);
    channels.push_back(fmt::format("{}({})", name, join(args)));
  }
  return functions.define(vector, name + "_rgb", parameters, {},
                          fmt::format("{}({})", vector, join(channels)));
}

}  // namespace tonemill::shader
