#include "look/output.h"

#include <cmath>

#include "colour/apply_lut.h"
#include "core/fail.h"
#include "graph/functions.h"
#include "look/alpha.h"
#include "look/false_colour.h"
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

/// Unless a stage has.
void encode_for_file(WorkingPicture& picture, const Arguments& output) {
  if (picture.signal.transfer == Transfer::ictcp)
    fail("ICtCp has no integer codes; write an EXR, or add the stage 'linear'");
  const Signal wanted{.transfer = transfer_named(output.text_or("encoding", "srgb"))};
  const bool has_outgrown_its_codes = picture.signal.referred == Referred::hdr_display &&
                                      !picture.signal.is_absolute() && wanted.is_absolute();
  if (picture.signal.is_linear() || has_outgrown_its_codes)
    picture.convert_to(file_signal(picture.signal, output));
}

/// H.273 has code points for more, but none for what ICC profiles commonly hold beside these.
bool has_code_points(const Signal& signal) {
  const auto are = [&](const Primaries& primaries) { return signal.primaries.matches(primaries); };
  return (are(rec709) || are(rec2020) || are(p3_d65)) &&
         (signal.transfer != Transfer::gamma || signal.gamma == Signal().gamma);
}

bool can_go_back(const Signal& own, const Target& target, const Arguments& output) {
  const bool is_overruled = output.has("primaries") || (target.peak_nits && !own.is_absolute()) ||
                            output.text_or("encoding", name_of(own.transfer)) != name_of(own.transfer);
  return target.form != Target::Form::values && !is_overruled &&
         (target.tags != ColourTags::code_points || has_code_points(own));
}

/// Takes a finished picture back to its own signal if the target allows, and otherwise to light. Returns
/// whether it went back.
bool settle_own_signal(WorkingPicture& picture, const Target& target, const Arguments& output,
                       const Signal& input) {
  if (!picture.own_signal) return false;
  Signal signal = *picture.own_signal;
  const bool goes_back = can_go_back(signal, target, output);
  if (target.peak_nits || (signal.is_absolute() && !goes_back)) signal.referred = Referred::hdr_display;
  if (!goes_back) {
    signal.transfer = Transfer::linear;
    signal.primaries = input.primaries;
  }
  picture.convert_to(signal);
  // HLG's peak is part of its encoding.
  if (target.peak_nits && signal.transfer != Transfer::hlg) picture.signal.peak_nits = *target.peak_nits;
  return goes_back;
}

void encode_for_screen(WorkingPicture& picture, double darker_stops, const Arguments& output, Notes& notes) {
  encode_for_file(picture, output);
  const Signal signal = picture.signal;
  if (goes_to_screen_as_it_is(signal)) return;
  if (!signal.is_absolute())
    notes.push_back(
        {Note::Kind::output,
         {fmt::format("the output is {}; the view shows it clipped to sRGB", signal.describe())}});
  picture.colour = saturate(picture.colour);
  picture.convert_to(
      {.transfer = Transfer::srgb, .nits_per_unit = signal.nits_per_unit * std::exp2(darker_stops)});
}

void encode_for_target(WorkingPicture& picture, const Target& target, const Arguments& output, Notes& notes) {
  picture.set_premultiplied(false);
  if (target.form == Target::Form::false_colour) return paint_false_colours(picture);
  if (target.form == Target::Form::screen)
    return encode_for_screen(picture, target.screen_stops, output, notes);
  if (target.sdr_signal) {
    if (picture.signal.referred == Referred::hdr_display)
      wrong_call("the look ends on HDR light, and this target gives SDR");
    return picture.convert_to(*target.sdr_signal);
  }
  encode_for_file(picture, output);
  if (target.peak_nits && !picture.signal.is_absolute())
    wrong_option({"peak_nits"}, fmt::format("a stage encodes the picture as {}, which is SDR",
                                            picture.signal.encoding_name()));
}

int code_bits_for(const Signal& signal, const Target& target, const Arguments& output,
                  std::optional<int> own_bits) {
  int bits = signal.is_absolute() || signal.is_linear() ? 16 : 8;
  if (own_bits > bits && own_bits <= target.most_bits) bits = own_bits <= 10 ? 10 : 16;
  if (output.has("depth")) bits = output.integer("depth");
  bits = target.depth_bits.value_or(std::min(bits, target.most_bits));
  if (bits != 8 && bits != 10 && bits != 16) wrong_call("codes have 8, 10 or 16 bits, not {}", bits);
  return bits;
}

void add_dither(WorkingPicture& picture, const Arguments& output, double max_code, Assets& assets) {
  SharedTable noise = blue_noise();
  if (output.has("dither_mask")) {
    const Image mask = assets.image(output.text("dither_mask"));
    noise = Origin{output.text("dither_mask")}.blame([&] { return noise_from_mask(mask); });
  }
  const bool extremes = output.flag("dither_extremes");
  picture.colour = dither(extremes ? saturate(picture.colour) : picture.colour, noise, max_code, extremes);
}

int make_codes(WorkingPicture& picture, const Target& target, const Arguments& output,
               std::optional<int> own_bits, Assets& assets) {
  fit_alpha_to_codes(picture);
  const int bits = code_bits_for(picture.signal, target, output, own_bits);
  const double max_code = (1 << bits) - 1;
  const bool has_its_noise = own_bits && *own_bits <= bits && !output.is_given("dither");
  if (target.dither && output.text("dither") != "none" && !has_its_noise)
    add_dither(picture, output, max_code, assets);
  if (bits == 10) {  // Storing rounds to 8 or 16 bits only.
    const auto rounded = [&](const Value& x) { return floor(saturate(x) * max_code + 0.5) / max_code; };
    picture.colour = rounded(picture.colour);
    if (picture.alpha) picture.alpha = rounded(*picture.alpha);
  }
  return bits;
}

}  // namespace

bool goes_to_screen_as_it_is(const Signal& signal) {
  return !signal.is_absolute() && !signal.is_linear() && signal.primaries.matches(rec709);
}

bool finish_for_target(WorkingPicture& picture, const Target& target, const Arguments& output, Draft& draft) {
  const bool is_own = settle_own_signal(picture, target, output, draft.input);
  if (target.form != Target::Form::values) {
    encode_for_target(picture, target, output, draft.notes);
  } else if (target.sdr_signal) {
    Signal light = picture.signal.linear();
    light.primaries = target.sdr_signal->primaries;
    picture.convert_to(light);
  }
  if (target.background) lay_on_background(picture, *target.background);
  if (target.tags == ColourTags::none)
    picture.convert_to({.referred = picture.signal.referred, .nits_per_unit = picture.signal.nits_per_unit});
  if (target.shown_size || (target.pointwise && target.form == Target::Form::encoded))
    picture.colour = saturate(picture.colour);
  if (target.shown_size) picture.resize(target.shown_size->of(picture.shape.extent), draft.plan);
  return is_own;
}

std::optional<int> make_stored(WorkingPicture& picture, const Target& target, const Arguments& output,
                               std::optional<int> own_bits, Assets& assets) {
  if (target.holds_codes()) {
    picture.set_premultiplied(false);
    if (target.profile_encoder) picture.colour = apply_lut(*target.profile_encoder, saturate(picture.colour));
    return make_codes(picture, target, output, own_bits, assets);
  }
  picture.set_premultiplied(true);
  if (picture.scene_alpha) picture.alpha = picture.scene_alpha;  // Floats hold light outside alpha as it is.
  return std::nullopt;
}

}  // namespace tonemill
