#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace tonemill::shader {

/// How a shading language spells things. Text with holes in it goes through fmt. The defaults are GLSL's.
struct Language {
  std::string_view scalar = "float", vector = "vec3", quad = "vec4", integer = "int", bits = "uint";
  std::string_view splat = "vec3({0})";             ///< {0} the number.
  std::string_view declaration = "{0} {1} = {2};";  ///< {0} type, {1} name, {2} value.
  std::string_view variable = "{0} {1} = {2};";     ///< The same, for one that changes.
  std::string_view parameter = "{0} {1}";           ///< {0} type, {1} name.
  std::string_view function = "{0} {1}({2})";       ///< {0} type, {1} name, {2} parameters.
  std::string_view choice = "({0} ? {1} : {2})";    ///< {0} condition, {1} if true, {2} if false.
  std::string_view loop = "for (int {0} = 0; {0} < {1}; {0}++)";   ///< {0} counter, {1} count.
  std::string_view texture = "uniform highp sampler2D {0};";       ///< {0} name, {1} binding.
  std::string_view fetch = "texelFetch({0}, ivec2({1}, {2}), 0)";  ///< {0} texture, {1} x, {2} y.
  std::string_view preamble = "#ifdef GL_ES\nprecision highp float;\nprecision highp int;\n#endif\n\n";
  /// The first two are empty where a number's bits cannot be had.
  std::string_view bits_of = "floatBitsToUint", from_bits = "uintBitsToFloat", round_even = "roundEven";

  [[nodiscard]] std::string_view type_of(int width) const { return width == 1 ? scalar : vector; }
  [[nodiscard]] bool has_bits() const { return !bits_of.empty(); }
  [[nodiscard]] std::string texel(std::string_view name, std::string_view x, std::string_view y) const;
};

inline constexpr Language glsl{};
inline constexpr Language hlsl{.vector = "float3",
                               .quad = "float4",
                               .splat = "((float3)({0}))",
                               .loop = "[loop] for (int {0} = 0; {0} < {1}; {0}++)",
                               .texture = "Texture2D<float4> {0};",
                               .fetch = "{0}.Load(int3({1}, {2}, 0))",
                               .preamble = "",
                               .bits_of = "asuint",
                               .from_bits = "asfloat",
                               .round_even = "round"};
inline constexpr Language wgsl{.scalar = "f32",
                               .vector = "vec3f",
                               .quad = "vec4f",
                               .integer = "i32",
                               .bits = "u32",
                               .splat = "vec3f({0})",
                               .declaration = "let {1}: {0} = {2};",
                               .variable = "var {1}: {0} = {2};",
                               .parameter = "{1}: {0}",
                               .function = "fn {1}({2}) -> {0}",
                               .choice = "select({2}, {1}, {0})",
                               .loop = "for (var {0} = 0; {0} < {1}; {0}++)",
                               .texture = "@group(1) @binding({1}) var {0}: texture_2d<f32>;",
                               .fetch = "textureLoad({0}, vec2i({1}, {2}), 0)",
                               .preamble = "",
                               .bits_of = "bitcast<u32>",
                               .from_bits = "bitcast<f32>",
                               .round_even = "round"};
/// Without bits, which Direct3D 9 lacks.
inline constexpr Language reshade_fx = [] {
  Language language = hlsl;
  language.fetch = "tex2Dfetch({0}, int2({1}, {2}))";
  language.bits_of = language.from_bits = "";
  return language;
}();
inline constexpr Language gdshader{.texture = "uniform sampler2D {0};",
                                   .preamble = "shader_type canvas_item;\n\n",
                                   .bits_of = "",
                                   .from_bits = ""};

/// Collects functions, each once, in an order in which they can be compiled.
class Functions {
 public:
  struct Variable {
    std::string_view type;
    std::string name;
    std::string value = {};
  };

  explicit Functions(const Language& language) : language(language) {}

  /// A function that declares `locals` in turn and returns `result`. Returns its name.
  std::string define(std::string_view type, const std::string& name, const std::vector<Variable>& parameters,
                     const std::vector<Variable>& locals, const std::string& result);
  /// The same with a body that is already text.
  [[nodiscard]] std::string text_of(std::string_view type, const std::string& name,
                                    const std::vector<Variable>& parameters, const std::string& body,
                                    const std::string& result) const;

  [[nodiscard]] std::string declare(const Variable& variable) const;
  [[nodiscard]] std::string choose(const std::string& condition, const std::string& if_true,
                                   const std::string& if_false) const;
  [[nodiscard]] bool has(const std::string& name) const;
  [[nodiscard]] std::string fresh_name(std::string_view stem) {
    return std::string(stem) + std::to_string(fresh_count_++);
  }

  const Language& language;

  std::string text;

 private:
  std::vector<std::string> names_;
  int fresh_count_ = 0;
};

/// As a float literal.
std::string literal(double number);

/// A name from a look file, with `stand_in` for all but letters, digits and `allowed`.
std::string tamed(std::string_view text, std::string_view allowed, char stand_in);
/// Safe in a comment or a string. A backslash or a trigraph at the end of a comment would take the next line.
std::string as_prose(std::string_view text);
std::string comment(std::string_view text, std::string_view mark = "//");
/// An identifier that no language reserves, for a parameter such as "exposure.stops". It is not in `taken`.
std::string identifier_for(std::string_view parameter, const std::vector<std::string>& taken);

/// A live parameter.
struct Slider {
  std::string name;
  double value = 0;
  double low = 0;
  double high = 0;
  std::string help = {};
};

}  // namespace tonemill::shader
