#include "colour/encoding.h"
#include "colour/transfers.h"
#include "stages/stage.h"

namespace tonemill::stages {

namespace {

template <Transfer transfer>
Value encode_as(Context& s, const Value& c) {
  s.signal().transfer = transfer;
  return encode(c, s.signal());
}

}  // namespace

Stage srgb() {
  return {.type = "srgb",
          .summary = "Encodes with the piecewise sRGB curve.",
          .source = "IEC 61966-2-1",
          .role = Role::encoding,
          .build = encode_as<Transfer::srgb>};
}

Stage gamma() {
  return {.type = "gamma",
          .summary = "Encodes with a pure power.",
          .source = "x^(1 / gamma)",
          .parameters = {structural(number("gamma", 2.2, {1, 4}, {1.8, 2.6}, "", "The display's power."))},
          .role = Role::encoding,
          .build = [](Context& s, const Value& c) {
            s.signal().gamma = s.args.number("gamma");
            return encode_as<Transfer::gamma>(s, c);
          }};
}

Stage bt1886() {
  return {.type = "bt1886",
          .summary = "Encodes for a video display whose black is 0: a power of 2.4.",
          .source = "ITU-R BT.1886",
          .role = Role::encoding,
          .build = encode_as<Transfer::bt1886>};
}

Stage pq() {
  return {.type = "pq",
          .summary =
              "Encodes luminance as PQ. Linear 1 is 203 cd/m², unless `[input] nits_per_unit` or a tone "
              "mapper says otherwise.",
          .source = "SMPTE ST 2084",
          .role = Role::encoding,
          .build = encode_as<Transfer::pq>};
}

Stage hlg() {
  return {
      .type = "hlg",
      .summary = "Encodes as hybrid log-gamma.",
      .source = "ITU-R BT.2100",
      .parameters = {choice("light", "display", {"display", "scene"},
                            "Display light has the system gamma undone first. Scene light runs from 0 to 1."),
                     structural(number("peak_nits", 1000, {100, 10000}, {400, 2000}, "cd/m²",
                                       "The display's peak."))},
      .takes = {rec2020},
      .role = Role::encoding,
      .build = [](Context& s, const Value& c) {
        s.signal().peak_nits = s.args.number("peak_nits");
        const Value from_display = encode_as<Transfer::hlg>(s, c);
        return s.args.text("light") == "scene" ? hlg_from_scene(c) : from_display;
      }};
}

Stage ictcp() {
  return {.type = "ictcp",
          .summary = "Converts to I, Ct and Cp, with PQ and the units of `pq`.",
          .source = "ITU-R BT.2100",
          .takes = {rec2020},
          .role = Role::encoding,
          .build = encode_as<Transfer::ictcp>};
}

Stage linear() {
  return {.type = "linear",
          .summary = "Decodes whatever encoding the picture has, back to linear light.",
          .source = "The inverse of that encoding",
          .takes = any_signal,
          .role = Role::encoding,
          .build = [](Context& s, const Value& c) {
            Value light = decode(c, s.signal());
            s.signal().transfer = Transfer::linear;
            return light;
          }};
}

}  // namespace tonemill::stages
