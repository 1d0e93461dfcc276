#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace tonemill::shader {

/// How a shading language spells things. Text with holes in it goes through fmt.
struct Language {
  std::string_view name;
  std::string_view scalar, vector, integer, bits;
  std::string_view splat;        ///< {0} the number.
  std::string_view declaration;  ///< {0} type, {1} name, {2} value.
  std::string_view parameter;    ///< {0} type, {1} name.
  std::string_view function;     ///< {0} type, {1} name, {2} parameters.
  std::string_view choice;       ///< {0} condition, {1} if true, {2} if false.
  std::string_view bits_of, from_bits, round_even;

  [[nodiscard]] std::string_view type_of(int width) const { return width == 1 ? scalar : vector; }
};

inline constexpr Language glsl{"glsl",
                               "float",
                               "vec3",
                               "int",
                               "uint",
                               "vec3({0})",
                               "{0} {1} = {2};",
                               "{0} {1}",
                               "{0} {1}({2})",
                               "({0} ? {1} : {2})",
                               "floatBitsToUint",
                               "uintBitsToFloat",
                               "roundEven"};
inline constexpr Language hlsl{"hlsl",           "float",
                               "float3",         "int",
                               "uint",           "((float3)({0}))",
                               "{0} {1} = {2};", "{0} {1}",
                               "{0} {1}({2})",   "({0} ? {1} : {2})",
                               "asuint",         "asfloat",
                               "round"};
inline constexpr Language wgsl{"wgsl",
                               "f32",
                               "vec3f",
                               "i32",
                               "u32",
                               "vec3f({0})",
                               "let {1}: {0} = {2};",
                               "{1}: {0}",
                               "fn {1}({2}) -> {0}",
                               "select({2}, {1}, {0})",
                               "bitcast<u32>",
                               "bitcast<f32>",
                               "round"};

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

  const Language& language;

  std::string text;

 private:
  std::vector<std::string> names_;
};

/// As a float literal.
std::string literal(double number);

}  // namespace tonemill::shader
