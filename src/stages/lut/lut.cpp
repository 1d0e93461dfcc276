#include <algorithm>

#include "colour/apply_lut.h"
#include "colour/encoding.h"
#include "colour/lut_spaces.h"
#include "colour/primaries.h"
#include "core/fail.h"
#include "stages/grade/sdr_grade.h"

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
  using LookUp = std::function<Value(const Value& codes, Interpolation)>;

  LutApplication(Context& s, Arguments args, LookUp table, Value opacity)
      : s_(s),
        table_(std::move(table)),
        opacity_(std::move(opacity)),
        args_(std::move(args)),
        light_(s.signal()) {}

  Value apply(const Value& c) {
    if (!is_for_sdr()) return apply_as_it_comes(c);
    return within_sdr(s_, c, [&](const Value& sdr) {
      light_ = s_.signal();
      return apply_as_it_comes(sdr);
    });
  }

 private:
  [[nodiscard]] bool is_for_sdr() const {
    const auto is_sdr = [&](const std::string& name) {
      if (name == "raw") return false;
      const std::optional<Transfer> transfer = space_named(name).transfer;
      return transfer && transfer != Transfer::linear && !Signal{.transfer = *transfer}.is_absolute();
    };
    // A stage that encodes as PQ just before a table says what that table takes.
    const bool was_encoded_for_it =
        light_.is_absolute() && !s_.picture.own_signal && !args_.is_given("space");
    return !was_encoded_for_it && is_sdr(args_.text("space")) &&
           is_sdr(args_.text_or("output", args_.text("space")));
  }

  Value apply_as_it_comes(const Value& c) {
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
      const Value graded = cross_fade(codes, look_up(codes), opacity_);
      return is_ready ? graded : convert_primaries(in.decode(graded), primaries, light_.primaries);
    }
    const LutSpace out = space_named(gives);
    const Primaries out_primaries = describe_result(out);
    s_.signal().transfer = Transfer::linear;
    return cross_fade(convert_primaries(decode(c, light_), light_.primaries, out_primaries),
                      out.decode(look_up(codes)), opacity_);
  }

  [[nodiscard]] Value look_up(const Value& codes) const {
    return table_(codes, args_.text("interpolation") == "trilinear" ? Interpolation::trilinear
                                                                    : Interpolation::tetrahedral);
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
    return cross_fade(c, look_up(c), opacity_);
  }

  Context& s_;
  LookUp table_;
  Value opacity_;
  Arguments args_;
  Signal light_;
};

Names with_raw(Names names) {
  names.emplace_back("raw");
  return names;
}

}  // namespace

Stage lut() {
  return {
      .type = "lut",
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
           structural(number("log_knee", 0.01, {1e-15, 1e15}, {1e-4, 1}, "",
                             "The log space is log2(1 + x / knee) / log2(1 + top / knee).")),
           structural(number("log_top", 64, {1e-15, 1e15}, {1, 1024}, "", "The light that it takes to 1.")),
           choice("layout", "auto", {"auto", "hald", "tiles", "strip", "unity", "fromsoft"},
                  "Of an image. ReShade's and Unreal's is strip."),
           integer("index", 0, {0, 4096}, "Which strip of a ReShade MultiLUT atlas.")},
      .takes = any_signal,
      .role = Role::grade,
      .build = [](Context& s, const Value& c) {
        const Lut table = s.assets.lut(s.args.text("file"), s.args.text("layout"), s.args.integer("index"));
        s.note(table.notes);
        const auto look_up = [&](const Value& codes, Interpolation interpolation) {
          return apply_lut(table, codes, interpolation);
        };
        return LutApplication(s, with_usual_settings(s.args, table), look_up, s.number("opacity")).apply(c);
      }};
}

Stage captured() {
  return {.type = "captured",
          .summary =
              "Another program's slider, from tonemill capture at several of its values. Between them the "
              "tables are blended.",
          .fidelity = Fidelity::derived,
          .source = "The file's own measurements",
          .parameters = {file("file", "A .captures file."),
                         number("value", 0, {-max_captured_value, max_captured_value}, {0, 1}, "",
                                "The other program's parameter, held within what was captured.")},
          .role = Role::grade,
          .build = [](Context& s, const Value& c) {
            const auto table = [&](std::size_t index) {
              return s.assets.lut(s.args.text("file"), "auto", static_cast<int>(index));
            };
            const std::vector<double> at = table(0).captured_at;
            if (at.empty()) fail("the file holds one table, and no slider; apply it with the stage 'lut'");
            s.draft.slider_ranges[s.id + ".value"] = {at.front(), at.back()};
            const auto blend = [&](const Value& codes, Interpolation interpolation) {
              Value result = apply_lut(table(0), codes, interpolation);
              for (std::size_t i = 1; i < at.size(); ++i)
                result = cross_fade(result, apply_lut(table(i), codes, interpolation),
                                    saturate((s.number("value") - at[i - 1]) / (at[i] - at[i - 1])));
              return result;
            };
            static const Stage plain = lut();
            return LutApplication(s, with_usual_settings(Arguments(plain.parameters), table(0)), blend, 1)
                .apply(c);
          }};
}

}  // namespace tonemill::stages
