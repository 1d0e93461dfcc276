// The passes of a meter in an effect.

#include "backends/shader/effect_writer.h"

namespace tonemill::shader {
namespace {

// A meter's bins. Direct3D 9 repeats a loop at most 255 times, so they are gone through as a square.
constexpr int bins_a_side = 32;
constexpr int bin_count = bins_a_side * bins_a_side;
constexpr int bins_per_stop = 16;

}  // namespace

std::string EffectWriter::part_of(const Meter& meter, const char* part) {
  return fmt::format("meter{}_{}", meter.layer, part);
}

EffectPass EffectWriter::of_binned_rows(const Meter& meter) && {
  const auto [width, height] = plan_.layers[meter.layer].extent;
  const std::string bin = fmt::format("{}(clamp(cell.x * {}.0 + {}.0, 0.0, {}.0))", language_.integer,
                                      bins_per_stop, bin_count / 2, bin_count - 1);
  return finish({part_of(meter, "rows"), Extent{bin_count, height}},
                zeros("sum") +
                    fmt::format("  {} {{\n{}  if (cell.y > 0.0 && abs(cell.x) < 1e30 && {} == x) {{ sum += "
                                "{}(cell.x * cell.y, cell.y, 0.0, 0.0); }}\n  }}\n",
                                loop("t", width),
                                functions_.declare({language_.quad, "cell", surface(meter.layer) + "(t, y)"}),
                                bin, language_.quad),
                "sum");
}

EffectPass EffectWriter::of_bins(const Meter& meter) && {
  return finish({part_of(meter, "bins"), Extent{bin_count, 1}},
                zeros("sum") + fmt::format("  {} {{ sum += {}; }}\n",
                                           loop("t", plan_.layers[meter.layer].extent.height),
                                           texel(part_of(meter, "rows"), "x", "t")),
                "sum");
}

EffectPass EffectWriter::of_readings(const Meter& meter) && {
  const std::string in_typical =
      function_of(Span{meter.trim, 1 - meter.trim}.weight_within(uniform(0), uniform(1), uniform(2)));
  const std::string in_highlights =
      function_of(highlight_span.weight_within(uniform(0), uniform(1), uniform(2)));
  const std::string target_between = function_of(meter.target_between(uniform(0), uniform(1)));
  const std::string moved = function_of(meter.moved(uniform(0), uniform(1), uniform(2)));
  const std::string last = part_of(meter, "last");
  const Language& l = language_;
  const auto for_each_bin = [&](const std::string& work) {
    return fmt::format(
        "  {} {{ {} {{\n{}{}  }} }}\n", loop("i", bins_a_side), loop("j", bins_a_side),
        functions_.declare(
            {l.quad, "bin", texel(part_of(meter, "bins"), fmt::format("i * {} + j", bins_a_side), "0")}),
        work);
  };

  // A texel is a reading, its target, and whether there has been one. Each is a frame later than the one
  // before.
  std::string body = functions_.declare({l.quad, "before", texel(last, "0", "0")});
  body += fmt::format("  if (x > 0 && before.z > 0.5) {{ return {}; }}\n", texel(last, "x - 1", "0"));
  body += zeros("total") + zeros("below") + zeros("sums") + for_each_bin("  total += bin;\n");
  body += "  if (total.y <= 0.0 && before.z < 0.5) { return before; }\n";
  body += for_each_bin(
      functions_.declare({l.scalar, "stops", "bin.x / max(bin.y, 1e-30)"}) +
      functions_.declare({l.scalar, "typical", in_typical + "(bin.y, below.y, total.y)"}) +
      functions_.declare({l.scalar, "bright", in_highlights + "(bin.y, below.y, total.y)"}) +
      fmt::format("  sums += {}(stops * typical, typical, stops * bright, bright);\n  below += bin;\n",
                  l.quad));
  body += functions_.declare(
      {l.scalar, "goal",
       functions_.choose("total.y > 0.0",
                         target_between + "(sums.x / max(sums.y, 1e-30), sums.z / max(sums.w, 1e-30), 0.0)",
                         "before.y")});
  const std::string reading = functions_.choose(
      "before.z > 0.5",
      fmt::format("{}(before.x, goal, {})", moved, shared_.set.value_of(FrameValue::seconds)), "goal");
  return finish({part_of(meter, "readings"), Extent{meter.lag_frames + 1, 1}}, body,
                fmt::format("{}({}, goal, 1.0, 0.0)", l.quad, reading));
}

EffectPass EffectWriter::of_last_readings(const Meter& meter) && {
  return finish({part_of(meter, "last"), Extent{meter.lag_frames + 1, 1}}, "",
                texel(part_of(meter, "readings"), "x", "y"));
}

}  // namespace tonemill::shader
