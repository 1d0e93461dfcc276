#include "colour/apply_lut.h"
#include "core/fail.h"
#include "stages/stage.h"

namespace tonemill::stages {

namespace {

/// A config does not say what its displays' codes mean, but their usual names do.
void describe_display(Context& s, const std::string& display) {
  const auto says = [name = lower_case(display)](std::string_view word) {
    return name.find(word) != std::string::npos;
  };
  Signal& signal = s.signal();
  // Cinema's P3 has a power of 2.6, and Apple's Display P3 has sRGB's curve.
  const bool is_cinema =
      says("2.6") || says("dci") || (says("p3") && !says("display p3") && !says("srgb") && !says("2.2"));
  signal.gamma = is_cinema ? 2.6 : 2.2;
  if (s.args.has("gamma")) signal.gamma = s.args.number("gamma");
  if (s.args.has("encoding")) {
    signal.transfer = transfer_named(s.args.text("encoding"));
  } else if (says("pq") || says("2084") || says("hlg")) {
    signal.transfer = says("hlg") ? Transfer::hlg : Transfer::pq;
  } else if (says("2.2") || is_cinema || s.args.has("gamma")) {
    signal.transfer = Transfer::gamma;
  } else if (says("srgb") || says("display p3")) {
    signal.transfer = Transfer::srgb;
  } else if (says("1886") || says("709") || says("2020")) {
    signal.transfer = Transfer::bt1886;
  } else {
    fail("say how the display '{}' is encoded with the key 'encoding'", display);
  }
  if (signal.is_absolute() || says("2020")) signal.primaries = rec2020;
  if (says("p3")) signal.primaries = p3_d65;
  if (s.args.has("primaries")) signal.primaries = Primaries::named(s.args.text("primaries"));
  if (signal.is_absolute()) signal.referred = Referred::hdr_display;
}

Value apply_view(Context& s, const Value& c) {
  const auto name = [&](const char* key) { return s.args.text_or(key, ""); };
  OcioView view{name("config"), name("source"), name("display"), name("view"), name("look")};
  const Lut table = s.assets.ocio_view(view, s.args.number("max_error"));
  s.note(table.notes);
  describe_display(s, view.display);
  return apply_lut(table, c);
}

}  // namespace

Stage ocio() {
  return {.type = "ocio",
          .summary =
              "A display and view of an OpenColorIO config, such as Blender's AgX, through tables that are "
              "checked against the library.",
          .fidelity = Fidelity::derived,
          .source = "The config, as the installed OpenColorIO reads it",
          .parameters =
              {file("config",
                    "A .ocio file, or an ocio:// name from version 2.2. By default, the OCIO environment "
                    "variable."),
               text("display", "By default, the config's."), text("view", "By default, the display's."),
               text("look", "A look to use instead of the view's own."),
               text("source", "The config's name for linear Rec.709, if it is not a usual one."),
               choice("encoding", nullptr, transfer_names(), "Of the display, if its name does not tell."),
               structural(number("gamma", unset, {1, 4}, {1.8, 2.6}, "",
                                 "Of the display, if its name does not tell.")),
               choice("primaries", nullptr, Primaries::names(), "Of the display, if its name does not tell."),
               structural(number("max_error", 2, {0, 255}, {0.5, 5}, "8-bit codes",
                                 "What 99 % of test colours must be within."))},
          .takes = {rec709},
          .role = Role::tone_mapper,
          .build = apply_view};
}

}  // namespace tonemill::stages
