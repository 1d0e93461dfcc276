#pragma once

#include <optional>

#include "core/lut.h"
#include "look/look.h"
#include "look/size.h"

namespace tonemill {

enum class AlphaPolicy {
  automatic,  ///< Keep it, unless it is opaque or would hide light.
  keep,
  flatten,
};

enum class AlphaRoom { none, if_needed, always };

/// What is wanted of a look: a file, a screen, a buffer, a table or a shader, as data.
struct Target {
  enum class Form {
    values,   ///< The last stage's value, as it stands. Alpha is premultiplied.
    encoded,  ///< That, encoded as `[output]` says. For a table or a shader it is held within 0 to 1.
    gain,     ///< The stops from the SDR picture of the target before it to this HDR one, for a gain map.
    codes,    ///< Encoded and dithered, from 0 to 1. Alpha is straight.
    screen,   ///< Codes for an sRGB screen: SDR Rec.709 as it is, and the rest converted and clipped.
    false_colour,  ///< The same, of how many stops the last stage's light lies from mid grey.
  };

  Form form = Form::values;
  std::optional<int> depth_bits = {};  ///< Of codes. By default the look decides, up to `most_bits`.
  int most_bits = 16;
  bool dither = true;
  ColourTags tags = ColourTags::any;
  std::optional<Signal> sdr_signal = {};  ///< What it must get, whatever `[output]` says.
  std::optional<double> peak_nits = {};   ///< Of an HDR display.

  AlphaRoom alpha_room = AlphaRoom::none;
  AlphaPolicy alpha = AlphaPolicy::automatic;

  std::optional<SizeRequest> size = {};  ///< Applied before the first stage, or once samples are resolved.
  std::optional<SizeRequest> shown_size = {};  ///< Applied after the last.

  std::optional<Pointwise> pointwise = {};
  bool stays_live = false;        ///< Its live parameters will change without a new plan.
  std::optional<Look> look = {};  ///< Instead of the one that the other targets share.

  double screen_stops = 0;  ///< How far a screen darkens an HDR picture, to show what lies above its white.
  bool needs_square_pixels = false;
  std::shared_ptr<const Lut> profile_encoder = {};  ///< From `sdr_signal` to the codes of an ICC profile.
  std::optional<std::array<double, 3>> background = {};  ///< In sRGB's codes, from 0 to 1.

  [[nodiscard]] bool holds_codes() const { return form >= Form::codes; }
};

}  // namespace tonemill
