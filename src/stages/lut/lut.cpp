#include <algorithm>

#include "colour/apply_lut.h"
#include "colour/encoding.h"
#include "colour/lut_spaces.h"
#include "colour/primaries.h"
#include "core/fail.h"
#include "stages/stage.h"

namespace tonemill::stages {

namespace {

Arguments with_usual_settings(Arguments args, const Lut& lut) {
  // What a file says of its input and output holds together or not at all.
  const bool space_is_given = args.is_given("space");
  for (const std::string& setting : lut.usual_settings) {
    const std::string key = setting.substr(0, setting.find('='));
    if (key == "file" || args.is_given(key) || (space_is_given && key != "interpolation")) continue;
    args.set(key, args.parameter(key).parsed(setting.substr(std::min(key.size() + 1, setting.size()))));
  }
  return args;
}

class LutApplication {
 public:
  LutApplication(Context& s, const Lut& lut)
      : s_(s), lut_(lut), args_(with_usual_settings(s.args, lut)), light_(s.signal()) {}

  Value apply(const Value& c) {
    const std::string& space = args_.text("space");
    const bool is_encoded = !light_.is_linear();
    if (space == "raw" || (is_encoded && !args_.is_given("space"))) return on_bare_values(c);
    const LutSpace in = space_named(space);
    const Primaries primaries =
        primaries_for("primaries", in.primaries.value_or(is_encoded ? light_.primaries : rec709));
    const bool is_ready = is_encoded && in.transfer == light_.transfer && primaries.matches(light_.primaries);
    if (is_encoded && !is_ready)
      fail("the table takes {}, but gets {}; put the stage 'linear' before it", space, light_.describe());
    const Value codes = is_ready ? c : in.encode(convert_primaries(c, light_.primaries, primaries));

    const std::string gives = args_.text_or("output", in.is_for_scenes ? "bt1886" : space);
    if (gives == space && !args_.has("output_primaries")) {
      const Value graded = cross_fade(codes, look_up(codes), s_.number("opacity"));
      return is_ready ? graded : convert_primaries(in.decode(graded), primaries, light_.primaries);
    }
    const LutSpace out = space_named(gives);
    const Primaries out_primaries = describe_result(out);
    s_.signal().transfer = Transfer::linear;
    return cross_fade(convert_primaries(decode(c, light_), light_.primaries, out_primaries),
                      out.decode(look_up(codes)), s_.number("opacity"));
  }

 private:
  [[nodiscard]] Value look_up(const Value& codes) const {
    return apply_lut(
        lut_, codes,
        args_.text("interpolation") == "trilinear" ? Interpolation::trilinear : Interpolation::tetrahedral);
  }

  [[nodiscard]] LutSpace space_named(const std::string& name) const {
    return lut_space(name, light_, {args_.number("log_knee"), args_.number("log_top")});
  }

  [[nodiscard]] Primaries primaries_for(const char* key, const Primaries& usual) const {
    return args_.has(key) ? Primaries::named(args_.text(key)) : usual;
  }

  Primaries describe_result(const LutSpace& out) {
    Signal& signal = s_.signal();
    signal.transfer = out.transfer.value_or(Transfer::linear);
    signal.primaries = primaries_for("output_primaries", out.primaries.value_or(rec709));
    if (!out.is_for_scenes)
      signal.referred = signal.is_absolute() ? Referred::hdr_display : Referred::sdr_display;
    return signal.primaries;
  }

  Value on_bare_values(const Value& c) {
    if (args_.has("output")) {
      const LutSpace out = space_named(args_.text("output"));
      if (!out.transfer)
        fail("with no space around it, a table's output must be one of {}", join(transfer_names()));
      describe_result(out);
    }
    return cross_fade(c, look_up(c), s_.number("opacity"));
  }

  Context& s_;
  const Lut& lut_;
  Arguments args_;
  Signal light_;
};

Names with_raw(Names names) {
  names.emplace_back("raw");
  return names;
}

}  // namespace

Stage lut() {
  return {.type = "lut",
          .summary =
              "Applies a look-up table. By default it sees sRGB-encoded values, so put a creative LUT after "
              "the tone curve.",
          .source = "The file's own table",
          .parameters =
              {file("file", ".cube, .3dl, .spi1d, .spi3d, CLF, a LUT image or a DDS volume."),
               number("opacity", 1, {0, 1}, {0, 1}, "", "The table's share of the result."),
               choice("interpolation", "tetrahedral", {"tetrahedral", "trilinear"}, "GPUs use trilinear."),
               choice("space", "srgb", with_raw(lut_space_names()),
                      "The encoding that the table expects. Raw puts none around it."),
               choice("output", nullptr, lut_space_names(),
                      "The encoding that the table gives. By default the same, or bt1886 after a log space."),
               choice("primaries", nullptr, Primaries::names(),
                      "What the table expects. By default the space's own, or else rec709."),
               choice("output_primaries", nullptr, Primaries::names(), "The same for what it gives."),
               number("log_knee", 0.01, {1e-15, 1e15}, {1e-4, 1}, "",
                      "The log space is log2(1 + x / knee) / log2(1 + top / knee)."),
               number("log_top", 64, {1e-15, 1e15}, {1, 1024}, "", "The light that it takes to 1."),
               choice("layout", "auto", {"auto", "hald", "tiles", "strip", "unity", "fromsoft"},
                      "Of an image. ReShade's and Unreal's is strip."),
               integer("index", 0, {0, 4096}, "Which strip of a ReShade MultiLUT atlas.")},
          .takes = any_signal,
          .build = [](Context& s, const Value& c) {
            const Lut table =
                s.assets.lut(s.args.text("file"), s.args.text("layout"), s.args.integer("index"));
            s.note(table.notes);
            return LutApplication(s, table).apply(c);
          }};
}

}  // namespace tonemill::stages
