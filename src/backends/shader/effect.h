#pragma once

// A whole plan as passes that an engine draws.
//
// The plan is made for one size, and the screen may have another. The source, the result and any full-size
// image that is only kept have the screen's pixels. Every filter keeps the plan's, and one is read from the
// other bilinearly. So an effect is exact at its own size, and at any other it is that picture's effects,
// scaled.

#include <map>

#include "backends/shader/pass_writer.h"
#include "core/text.h"

namespace tonemill::shader {

/// Of the texture of constants, which has one float in each texel.
inline constexpr int constants_width = 4096;

// The images that the engine brings.
inline constexpr const char* effect_source = "source";
inline constexpr const char* effect_result = "result";

/// The values that the engine gives for each frame, which the sliders follow.
enum class FrameValue { width, height, seconds, frame, bottom_up };
inline constexpr std::array frame_value_names{"width", "height", "seconds", "frame", "bottom_up"};

/// It holds 32-bit floats, starts as zeros, and lasts from frame to frame.
struct EffectTarget {
  std::string name;
  std::optional<Extent> extent;  ///< With none, the screen's.
  int channel_count = 4;
};

struct EffectPass {
  std::string function;  ///< Of the target's column and row.
  std::string target;
  Names inputs = {};
};

struct Effect {
  Extent size;
  bool suits_any_size = true;  ///< It has no stage that knows the size.
  std::string code = {};
  std::vector<EffectTarget> targets = {};
  std::vector<EffectPass> passes = {};

  [[nodiscard]] std::size_t most_inputs() const;
};

/// What the effects of one file share. Their code calls `tm_constant(i)`, which the file defines, and reads
/// the textures and values as this spells them.
struct EffectSet {
  const Language& language;
  std::function<std::string(const std::string& image, std::size_t input_index)> texture_name;
  std::function<std::string(std::size_t index)> value_at;

  Constants constants = {};
  std::vector<Slider> sliders = {};  ///< Those that some effect reads.

  [[nodiscard]] std::string value_of(FrameValue value) const {
    return value_at(static_cast<std::size_t>(value));
  }
  [[nodiscard]] Extent constants_extent() const;
  /// Little-endian floats that fill it.
  [[nodiscard]] std::string constants_bytes() const;
};

/// What a plan's uniforms stand for. The rest become constants.
struct LiveSlots {
  std::map<int, Slider> sliders = {};
  std::optional<int> frame = {};
  bool has_meters = true;
};

Effect make_effect(const Plan& plan, const LiveSlots& live, EffectSet& set);

}  // namespace tonemill::shader
