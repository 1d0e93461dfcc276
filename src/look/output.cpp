#include "look/output.h"

#include "colour/encoding.h"
#include "colour/primaries.h"
#include "core/fail.h"
#include "graph/functions.h"
#include "stages/output/dither.h"

namespace tonemill {
namespace {

Signal file_signal(const Signal& last, const Arguments& output) {
  const bool is_hdr = last.referred == Referred::hdr_display;
  Signal signal = last;
  signal.transfer = is_hdr ? Transfer::pq : Transfer::srgb;
  if (output.has("encoding")) signal.transfer = transfer_named(output.text("encoding"));
  signal.gamma = output.number("gamma");
  signal.primaries = signal.usual_primaries();
  if (output.has("primaries")) signal.primaries = Primaries::named(output.text("primaries"));
  if (signal.transfer == Transfer::scrgb) fail("scRGB has no integer codes; use the output encoding pq");
  if (is_hdr && !signal.is_absolute()) {
    fail(
        "the look ends on HDR light, which {} would clip; use the output encoding pq or hlg, or add the "
        "stage 'bt2390'",
        signal.encoding_name());
  }
  if (!is_hdr) signal.peak_nits = Signal().peak_nits;
  return signal;
}

SharedTable dither_noise(const Arguments& output, Assets& assets) {
  if (!output.has("dither_mask")) return blue_noise();
  const std::string& path = output.text("dither_mask");
  const Image mask = assets.image(path);
  return Origin{path}.blame([&] { return noise_from_mask(mask); });
}

}  // namespace

void encode_for_file(Picture& picture, const Arguments& output) {
  if (picture.signal.transfer == Transfer::ictcp)
    fail("ICtCp has no integer codes; write an EXR, or add the stage 'linear'");
  if (!picture.signal.is_linear()) return;
  const Signal signal = file_signal(picture.signal, output);
  picture.colour =
      encode(convert_primaries(picture.colour, picture.signal.primaries, signal.primaries), signal);
  picture.signal = signal;
}

int make_codes(Picture& picture, const Arguments& output, std::optional<int> depth_bits, Assets& assets) {
  encode_for_file(picture, output);
  const int usual_bits = picture.signal.is_absolute() || picture.signal.is_linear() ? 16 : 8;
  const int bits = depth_bits.value_or(output.has("depth") ? output.integer("depth") : usual_bits);
  if (bits != 8 && bits != 10 && bits != 16) wrong_call("codes have 8, 10 or 16 bits, not {}", bits);

  const double max_code = (1 << bits) - 1;
  Value code = picture.colour;
  if (output.text("dither") != "none") {
    const bool extremes = output.flag("dither_extremes");
    code = dither(extremes ? saturate(code) : code, dither_noise(output, assets), max_code, extremes);
  }
  picture.colour = code;
  if (bits == 10) {  // Storing rounds to 8 or 16 bits only.
    const auto rounded = [&](const Value& x) { return floor(saturate(x) * max_code + 0.5) / max_code; };
    picture.colour = rounded(code);
    if (picture.alpha) picture.alpha = rounded(*picture.alpha);
  }
  return bits;
}

}  // namespace tonemill
