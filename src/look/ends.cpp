// The keys of a look's `[input]` and `[output]` tables.

#include "look/lights.h"
#include "look/look.h"

namespace tonemill {
namespace {

Names input_encodings() {
  Names names = transfer_names();
  names.emplace_back(own_encoding);
  return names;
}

}  // namespace

const Parameters& input_parameters() {
  static const Parameters parameters{
      text("layer",
           "The layer or Corona element to take from a file that has several, unless an option names one."),
      choice("primaries", nullptr, Primaries::names(),
             "What files are converted to. By default, those of the first stage that needs some, or else "
             "rec709."),
      choice("encoding", "linear", input_encodings(),
             "What files are converted to, for a look that starts on encoded values. With `own`, a finished "
             "picture keeps its encoding and primaries, and is decoded only for the stages that need light."),
      choice(
          "gain_map", "full", {"full", "display"},
          "How much of a file's gain map to apply: all of it, or as much as the display has room for. With "
          "`display` and the encoding `own`, an SDR output is the file's own SDR picture."),
      flag("hdr10", false, "Take an untagged 10-bit DDS for an HDR10 frame."),
      structural(number(
          "nits_per_unit", reference_white_nits, {1e-3, 1e6}, {80, 400}, "cd/m²",
          "The luminance of linear 1. PQ and HLG files are scaled to it; other files are taken to be in "
          "it.")),
      structural(number("hour", unset, {0, 1e4}, {0, 24}, "h",
                        "The time of day, for a look that holds a game's day. Past 24 it goes round.")),
      flag("screenshot", false,
           "An SDR picture is the game's own screenshot, so the values of the look's day are undone first."),
      structural(number("denoise_blend", unset, {0, 1}, {0, 1}, "",
                        "The share of a Corona render's denoised picture. By default, as its header says.")),
      text("lights",
           "The lights of Corona's LightMix, with | between. Each NAME gets the keys `NAME_intensity`, "
           "`NAME_colour` and `NAME_on`. `#1` is a file's first light, whatever its name.",
           light_parameters)};
  return parameters;
}

const Parameters& output_parameters() {
  static const Parameters parameters{
      choice("encoding", nullptr, transfer_names(),
             "By default srgb, or pq after an HDR tone mapper. A picture that a stage has encoded is not "
             "encoded again."),
      structural(number("gamma", 2.2, {1, 4}, {1.8, 2.6}, "", "For the gamma encoding.")),
      choice("primaries", nullptr, Primaries::names(), "By default rec709, or rec2020 for pq and hlg."),
      choice("dither", "blue-noise", {"blue-noise", "none"},
             "Triangular noise of one step either way, added to the encoded value."),
      file("dither_mask", "A square image whose levels replace our own mask's."),
      flag("dither_extremes", false, "Dither exact black and white too."),
      integer("depth", unset, {8, 16},
              "Bits in a PNG, unless the option `depth` is given: 8, 10 or 16. By default 8, or 16 for pq, "
              "hlg and "
              "linear.")};
  return parameters;
}

}  // namespace tonemill
