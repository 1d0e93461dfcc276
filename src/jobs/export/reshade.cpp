// A look as a ReShade effect. Its preprocessor picks the passes for the back buffer's colour space and shape.

#include <cmath>
#include <cstring>

#include "jobs/export/shader_source.h"

namespace tonemill {
namespace {

using shader::as_prose;
using shader::literal;

struct BackBuffer {
  const char* condition;
  Signal signal;
  int depth_bits;
};

/// With no bits to shift, a float is put together from its bytes by arithmetic.
constexpr const char* reshade_common = R"(
texture tm_source_texture : COLOR;
sampler tm_source {{ Texture = tm_source_texture; }};
texture tm_constants_texture < source = "{0}"; > {{ Width = {1}; Height = {2}; Format = RGBA8; }};
sampler tm_constants {{ Texture = tm_constants_texture; {3} }};

float tm_constant(int i) {{
  float4 b = floor(tex2Dfetch(tm_constants, int2(i % {1}, i / {1})) * 255.0 + 0.5);
  float is_negative = floor(b.w / 128.0);
  float odd = floor(b.z / 128.0);
  float exponent = 2.0 * (b.w - 128.0 * is_negative) + odd;
  float fraction = (b.x + 256.0 * b.y + 65536.0 * (b.z - 128.0 * odd)) / 8388608.0;
  return exponent < 0.5 ? 0.0 : (1.0 - 2.0 * is_negative) * (1.0 + fraction) * exp2(exponent - 127.0);
}}

void tm_vertex(uint id : SV_VertexID, out float4 position : SV_Position, out float2 uv : TEXCOORD) {{
  uv = float2(id == 2 ? 2.0 : 0.0, id == 1 ? 2.0 : 0.0);
  position = float4(uv * float2(2.0, -2.0) + float2(-1.0, 1.0), 0.0, 1.0);
}}

)";
constexpr const char* unfiltered = "MagFilter = POINT; MinFilter = POINT; MipFilter = POINT;";

std::string technique_of(const shader::Effect& effect, const std::string& name) {
  std::string text;
  for (const auto& [target, extent, channel_count] : effect.targets) {
    text += fmt::format(
        "texture tm_{0}_texture {{ Width = {1}; Height = {2}; Format = {3}; }};\nsampler tm_{0} {{ Texture = "
        "tm_{0}_texture; {4} }};\n",
        "t_" + target, extent ? std::to_string(extent->width) : "BUFFER_WIDTH",
        extent ? std::to_string(extent->height) : "BUFFER_HEIGHT", channel_count == 1 ? "R32F" : "RGBA32F",
        unfiltered);
  }
  text += "\n" + effect.code;
  std::string passes;
  for (const shader::EffectPass& pass : effect.passes) {
    text += fmt::format(
        "float4 tm_draw_{}(float4 position : SV_Position, float2 uv : TEXCOORD) : SV_Target {{ return "
        "{}(int(position.x), int(position.y)); }}\n",
        pass.target, pass.function);
    passes += fmt::format("  pass {{ VertexShader = tm_vertex; PixelShader = tm_draw_{};{} }}\n", pass.target,
                          pass.target == shader::effect_result
                              ? ""
                              : fmt::format(" RenderTarget = tm_t_{}_texture;", pass.target));
  }
  return text + fmt::format("\ntechnique {} {{\n{}}}\n", name, passes);
}

/// That of the nearest shape, and among those of the nearest height.
std::string technique_by_screen(std::vector<shader::Effect> effects, const std::string& name) {
  if (effects.size() == 1) return technique_of(effects[0], name);
  const auto aspect = [](const shader::Effect& effect) {
    return 1.0 * effect.size.width / effect.size.height;
  };
  std::ranges::sort(effects, {}, [&](const shader::Effect& effect) {
    return std::pair(aspect(effect), effect.size.height);
  });
  std::string text;
  for (auto effect = effects.begin(); effect + 1 != effects.end(); ++effect) {
    const auto wider = std::find_if(
        effect, effects.end(), [&](const shader::Effect& other) { return aspect(other) > aspect(*effect); });
    Names conditions;
    if (wider != effects.end())
      conditions.push_back(fmt::format("BUFFER_WIDTH * 100 < BUFFER_HEIGHT * {:.0f}",
                                       100 * std::sqrt(aspect(*effect) * aspect(*wider))));
    if (wider != effect + 1)
      conditions.push_back(
          fmt::format("BUFFER_HEIGHT < {:.0f}", std::sqrt(effect->size.height * effect[1].size.height)));
    text += fmt::format("#{} {}\n{}", text.empty() ? "if" : "elif", join(conditions, " && "),
                        technique_of(*effect, name));
  }
  return text + "#else\n" + technique_of(effects.back(), name) + "#endif\n";
}

Look aimed_at(const Signal& screen, Look look) {
  if (!screen.is_absolute()) {
    if (look.display_peak_nits()) look.aim_at_sdr();
  } else if (look.display_peak_nits() || !look.aim_at_display(screen.peak_nits)) {
    look.output.set("encoding", name_of(Transfer::pq));
  }
  return look;
}

}  // namespace

PrintedShader reshade_effect(ShaderSource& source) {
  const Names frame_values{"float(BUFFER_WIDTH)", "float(BUFFER_HEIGHT)", "(tm_milliseconds / 1000.0)",
                           "float(tm_frame)", "0.0"};
  shader::EffectSet set{shader::reshade_fx,
                        [](const std::string& image, std::size_t) {
                          return (image == shader::effect_source ? "tm_" : "tm_t_") + image;
                        },
                        {}};
  Names slider_names;
  set.value_at = [&](std::size_t index) {
    if (index < frame_values.size()) return frame_values[index];
    while (slider_names.size() < set.sliders.size())
      slider_names.push_back(
          shader::identifier_for("tm_" + set.sliders[slider_names.size()].name, slider_names));
    return slider_names[index - frame_values.size()];
  };

  // ReShade shares textures by name among all its effects, but for a namespace.
  const std::string name = shader::identifier_for("Tonemill_" + source.stem(), {});
  const std::array<BackBuffer, 3> buffers{
      {{"#if BUFFER_COLOR_SPACE < 2", {.transfer = Transfer::srgb}, 8},
       {"#elif BUFFER_COLOR_SPACE == 2", {.transfer = Transfer::scrgb}, 16},
       {"#else", {.primaries = rec2020, .transfer = Transfer::pq}, 10}}};
  std::string techniques;
  for (const auto& [condition, signal, depth_bits] : buffers) {
    techniques += fmt::format("{}\n", condition);
    try {
      techniques += technique_by_screen(
          source.effects(aimed_at(signal, source.look), {signal, signal, depth_bits}, set, true, true), name);
    } catch (const Error& error) {
      if (!signal.is_absolute()) throw;
      techniques +=
          fmt::format("#error \"This look is not for an HDR back buffer: {}\"\n", as_prose(error.what()));
    }
  }

  std::string text = source.heading("A ReShade effect") + fmt::format("\nnamespace {}_space {{\n\n", name);
  for (std::size_t i = 0; i < set.sliders.size(); ++i) {
    const shader::Slider& slider = set.sliders[i];
    const std::size_t dot = slider.name.rfind('.');
    text += fmt::format(
        "uniform float {} <\n  ui_type = \"slider\"; ui_min = {}; ui_max = {};\n  ui_category = \"{}\"; "
        "ui_label = \"{}\"; ui_tooltip = \"{}\";\n> = {};\n\n",
        slider_names[i], literal(slider.low), literal(slider.high), as_prose(slider.name.substr(0, dot)),
        as_prose(slider.name.substr(dot + 1)), as_prose(slider.help), literal(slider.value));
  }
  text +=
      "uniform float tm_milliseconds < source = \"frametime\"; >;\nuniform int tm_frame < source = "
      "\"framecount\"; >;\n";

  const Image constants = Image::interleaved(set.constants_extent(), 4, Sample::u8);
  const std::string bytes = set.constants_bytes();
  std::memcpy(constants.channels[0].at(0, 0), bytes.data(), bytes.size());
  const std::string file = source.stem() + ".constants.png";
  text += fmt::format(reshade_common, file, constants.extent.width, constants.extent.height, unfiltered);
  return {text + techniques + "#endif\n\n}\n", {{file, constants}}};
}

}  // namespace tonemill
