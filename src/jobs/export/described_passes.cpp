// Passes with a description in JSON, alone or inside a program that draws them.

#include "formats/base64.h"
#include "formats/deflate.h"
#include "jobs/export/shader_source.h"

namespace tonemill {
namespace {

using Description = nlohmann::ordered_json;

const std::string& runner_named(const std::string& name) {
  static const std::map<std::string, std::string> runners{
#include "shader_runners.inc"
  };
  return runners.at(name);
}

/// Every input is a texture, so that the code is the same in any engine.
shader::EffectSet set_of_textures(const shader::Language& language) {
  return {language,
          [](const std::string&, std::size_t index) { return fmt::format("tonemill_input{}", index); },
          [&language](std::size_t index) {
            return language.texel("tonemill_values", std::to_string(index), "0") + ".x";
          }};
}

/// In the order of their bindings.
Names textures_of(const shader::Effect& effect) {
  Names names{"tonemill_constants", "tonemill_values"};
  for (std::size_t i = 0; i < effect.most_inputs(); ++i) names.push_back(fmt::format("tonemill_input{}", i));
  return names;
}

std::string code_of(const shader::Effect& effect, const shader::Language& language,
                    std::string_view declaration) {
  std::string text(language.preamble);
  for (int binding = 0; const std::string& name : textures_of(effect))
    text += fmt::format(fmt::runtime(declaration), name, binding++) + "\n";
  shader::Functions functions(language);
  functions.define(language.scalar, "tm_constant", {{language.integer, "i"}}, {},
                   language.texel("tonemill_constants", fmt::format("i % {}", shader::constants_width),
                                  fmt::format("i / {}", shader::constants_width)) +
                       ".x");
  return text + "\n" + functions.text + effect.code;
}

Description described(const shader::Effect& effect) {
  Description facts{{"size", {effect.size.width, effect.size.height}},
                    {"textures", textures_of(effect)},
                    {"targets", Description::array()}};
  for (const auto& [name, extent, channel_count] : effect.targets) {
    facts["targets"].push_back({{"name", name},
                                {"size", extent ? Description{extent->width, extent->height} : Description()},
                                {"channels", channel_count}});
  }
  for (const auto& [function, target, inputs] : effect.passes)
    facts["passes"].push_back({{"function", function}, {"target", target}, {"inputs", inputs}});
  return facts;
}

Description described(const shader::EffectSet& set) {
  Description facts{{"constants", {{"size", {set.constants_extent().width, set.constants_extent().height}}}}};
  for (const char* name : shader::frame_value_names) facts["values"].push_back({{"name", name}});
  for (const auto& [name, value, low, high, help] : set.sliders)
    facts["values"].push_back(
        {{"name", name}, {"value", value}, {"low", low}, {"high", high}, {"help", help}});
  return facts;
}

/// In ASCII, which JavaScript and GDScript both read as a literal.
std::string literal_of(const Description& facts, int indent = -1) {
  return facts.dump(indent, ' ', true, Description::error_handler_t::replace);
}

/// All that a runner needs, for every shape of screen.
std::string packed_for_runner(ShaderSource& source, const ShaderScreen& screen,
                              std::string_view declaration) {
  shader::EffectSet set = set_of_textures(shader::glsl);
  if (source.look.display_peak_nits()) source.look.aim_at_sdr();
  Description effects;
  for (const shader::Effect& effect : source.effects(source.look, screen, set, true, true)) {
    effects.push_back(described(effect));
    effects.back()["code"] = code_of(effect, shader::glsl, declaration);
  }
  Description facts = described(set);
  facts["constants"]["zlib"] = to_base64(zlib_compress(set.constants_bytes(), 6));
  facts["effects"] = effects;
  return literal_of(facts);
}

}  // namespace

PrintedShader described_passes(ShaderSource& source, const shader::Language& language) {
  shader::EffectSet set = set_of_textures(language);
  const Signal input = input_signal(source.look);
  const shader::Effect effect = source.effects(source.look, {input}, set, source.job.uniforms, false).at(0);
  const std::string description = source.stem() + ".passes.json";
  const std::string constants = source.stem() + ".constants.bin";
  Description facts{{"input", input.describe()}, {"output", source.output.describe()}};
  facts.update(described(set));
  facts["constants"]["file"] = constants;
  facts.update(described(effect));
  return {source.heading("The passes that " + description + " describes") + "\n" +
              code_of(effect, language, language.texture),
          {{description, literal_of(facts, 1) + "\n"}, {constants, set.constants_bytes()}}};
}

PrintedShader threejs_module(ShaderSource& source) {
  const std::string look =
      packed_for_runner(source, {Signal(), Signal{.transfer = Transfer::srgb}}, shader::glsl.texture);
  return {source.heading("A pass for three.js") + "\n" + runner_named("threejs") + "\nconst look = " + look +
          ";\n"};
}

PrintedShader godot_compositor_effect(ShaderSource& source) {
  const std::string look = packed_for_runner(source, {Signal(), Signal()},
                                             "layout(set = 0, binding = {1}) uniform sampler2D {0};");
  return {source.heading("A compositor effect for Godot", "#") + "\n" + runner_named("godot") +
          "\n\nconst LOOK = " + look + "\n"};
}

}  // namespace tonemill
