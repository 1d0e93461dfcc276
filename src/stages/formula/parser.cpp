#include "stages/formula/parser.h"

#include <algorithm>
#include <cmath>
#include <limits>
#include <map>
#include <numbers>

#include "colour/primaries.h"
#include "core/fail.h"
#include "graph/functions.h"
#include "stages/formula/library.h"

namespace tonemill::formula {
namespace {

/// A small whole power is a product, so that it keeps a negative number's meaning.
Value raised(const Value& x, const Value& exponent) {
  const double n = exponent->op == Op::constant ? exponent->constant : 0;
  if (n < 1 || n > 8 || n != std::floor(n)) return pow(x, exponent);
  Value product = x;
  for (int i = 1; i < n; ++i) product = product * x;
  return product;
}

/// By recursive descent, with a method for each level of precedence.
class Parser {
 public:
  Parser(std::string_view text, const Value& colour, const Primaries& primaries,
         std::function<Value(const Slider&)> slider)
      : tokens_(tokens_of(text)),
        primaries_(primaries),
        ask_for_slider_(std::move(slider)),
        names_{
            {"x", colour}, {"r", colour[0]}, {"g", colour[1]}, {"b", colour[2]}, {"pi", std::numbers::pi}} {
    for (const auto& [name, value] : names_) chains_[&value.node()] = {value, 0};
  }

  Value program() {
    while (next().kind == Token::Kind::name && tokens_[at_ + 1].is("=")) definition();
    Value result = expression();
    take(";");
    if (next().kind != Token::Kind::end) refuse_next("an operator or the end");
    return result;
  }

 private:
  [[nodiscard]] const Token& next() const { return tokens_[at_]; }

  const Token& advance() { return tokens_[next().kind == Token::Kind::end ? at_ : at_++]; }

  bool take(std::string_view sign) {
    if (!next().is(sign)) return false;
    advance();
    return true;
  }

  [[noreturn]] void refuse_next(const std::string& wanted) const {
    const bool is_decimal_comma = next().is(",") && at_ > 0 && tokens_[at_ - 1].kind == Token::Kind::number;
    next().fail(fmt::format("expected {}, not {}{}", wanted, next().quoted(),
                            is_decimal_comma ? "; write numbers with a decimal point" : ""));
  }

  void expect(const std::string& sign) {
    if (!take(sign)) refuse_next("'" + sign + "'");
  }

  void definition() {
    const Token& name = advance();
    advance();
    const Value value = next().text == "slider" ? slider_with_range(name) : expression();
    names_.insert_or_assign(std::string(name.text), value);
    const bool ends_its_line = next().line > tokens_[at_ - 1].line;
    if (!take(";") && !ends_its_line) refuse_next("';' and then the result");
  }

  Value slider_with_range(const Token& name) {
    const Token& call = advance();
    if (names_.contains(name.text)) name.fail(name.quoted() + " has a meaning already");
    expect("(");
    const std::vector<Value> given = arguments();
    const auto is_number = [](const Value& each) { return each->op == Op::constant; };
    if ((given.size() != 1 && given.size() != 3) || !std::ranges::all_of(given, is_number))
      call.fail("slider takes its value, and then perhaps its two ends, as numbers");
    Slider slider{name, given[0]->constant};
    if (given.size() == 3) slider.range = {given[1]->constant, given[2]->constant};
    if (slider.range && slider.range->low >= slider.range->high) call.fail("a slider's ends must rise");
    return add_slider(slider);
  }

  Value add_slider(const Slider& slider) {
    if (++slider_count_ > max_sliders)
      slider.name.fail(fmt::format("a formula has at most {} sliders", max_sliders));
    return ask_for_slider_(slider);
  }

  Value expression() {
    Value left = sum();
    const Token& sign = next();
    if (!take("<") && !take(">") && !take("<=") && !take(">=")) return left;
    const Value right = sum();
    const bool is_choice = take("?");
    Value if_true = is_choice ? nested(&Parser::expression) : 1;
    if (is_choice) expect(":");
    Value if_false = is_choice ? nested(&Parser::expression) : 0;
    if (sign.text.ends_with('=')) std::swap(if_true, if_false);
    return checked(sign,
                   select(sign.is("<") || sign.is(">=") ? left < right : left > right, if_true, if_false));
  }

  Value sum() {
    Value total = product();
    while (next().is("+") || next().is("-")) {
      const Token& sign = advance();
      const Value term = product();
      total = checked(sign, sign.is("+") ? total + term : total - term);
    }
    return total;
  }

  Value product() {
    Value total = signed_factor();
    while (next().is("*") || next().is("/")) {
      const Token& sign = advance();
      const Value factor = signed_factor();
      if (sign.is("/") && factor->op == Op::constant && factor->constant == 0)
        sign.fail("this divides by zero");
      total = checked(sign, sign.is("*") ? total * factor : total / factor);
    }
    return total;
  }

  Value signed_factor() {
    const Token& sign = next();
    if (take("-")) return checked(sign, -nested(&Parser::signed_factor));
    return take("+") ? nested(&Parser::signed_factor) : power();
  }

  Value power() {
    Value base = channels();
    const Token& sign = next();
    if (!take("^") && !take("**")) return base;
    return checked(sign, raised(base, nested(&Parser::signed_factor)));
  }

  Value channels() {
    Value value = primary();
    while (take(".")) {
      const Token& letters = advance();
      const auto channel = [&](int i) {
        return value[static_cast<int>(std::string_view("rgb").find(letters.text[i]))];
      };
      const std::size_t count = letters.text.size();
      if ((count != 1 && count != 3) || letters.text.find_first_not_of("rgb") != std::string_view::npos)
        letters.fail("expected one or three of the channels r, g and b, not " + letters.quoted());
      value = checked(letters, count == 1 ? channel(0) : rgb(channel(0), channel(1), channel(2)));
    }
    return value;
  }

  Value primary() {
    if (take("(")) {
      Value inner = nested(&Parser::expression);
      expect(")");
      return inner;
    }
    if (next().kind != Token::Kind::number && next().kind != Token::Kind::name)
      refuse_next("a number, a name or '('");
    const Token& token = advance();
    if (token.kind == Token::Kind::number)
      return checked(token, parse_number(token.text).value_or(std::numeric_limits<double>::infinity()));
    return take("(") ? checked(token, call(token, arguments())) : named(token);
  }

  Value named(const Token& name) {
    if (const auto known = names_.find(name.text); known != names_.end()) return known->second;
    if (std::ranges::count(function_names(), name.text) > 0) refuse_next("'(' after " + name.quoted());
    Slider slider{name};
    for (const auto& [known, value] : names_) slider.other_names.push_back(known);
    return names_[std::string(name.text)] = add_slider(slider);
  }

  /// From after the opening bracket.
  std::vector<Value> arguments() {
    std::vector<Value> values{nested(&Parser::expression)};
    while (take(",")) values.push_back(nested(&Parser::expression));
    expect(")");
    return values;
  }

  static Names function_names() {
    Names names{"rgb", "vec3", "float3", "luminance"};
    for (const auto& [name, function] : functions()) names.push_back(name);
    return names;
  }

  [[nodiscard]] Value call(const Token& name, const std::vector<Value>& given) const {
    const auto expect_count = [&](std::size_t count) {
      if (given.size() != count)
        name.fail(fmt::format("{} takes {} argument{}, not {}", name.text, count, count == 1 ? "" : "s",
                              given.size()));
    };
    if (name.text == "rgb" || name.text == "vec3" || name.text == "float3") {
      if (given.size() == 1) return given[0];
      expect_count(3);
      if (std::ranges::any_of(given, [](const Value& each) { return each->width != 1; }))
        name.fail(
            fmt::format("{} takes three single numbers, such as r, not a colour, such as x", name.text));
      return rgb(given[0], given[1], given[2]);
    }
    if (name.text == "luminance") {
      expect_count(1);
      return luminance(given[0], primaries_);
    }
    if (name.text == "slider") name.fail("a slider needs a name, as in: knee = slider(1, 0, 4);");
    const auto function = functions().find(name.text);
    if (function == functions().end())
      name.fail(fmt::format("unknown function {}; {}", name.quoted(), suggest(name.text, function_names())));
    expect_count(function->second.argument_count);
    return function->second.call(given);
  }

  Value nested(Value (Parser::*rule)()) {
    if (++nesting_ > max_nesting) next().fail(fmt::format("this is nested more than {} deep", max_nesting));
    Value value = (this->*rule)();
    --nesting_;
    return value;
  }

  /// What `place` has made, if every back end can run it.
  Value checked(const Token& place, const Value& value) {
    for (int c = 0; c < value->width; ++c) {
      if (value[c]->op == Op::constant &&
          !(std::abs(value[c]->constant) <= std::numeric_limits<float>::max()))
        place.fail("this gives no finite number");
    }
    if (chain_length(value) > max_chain)
      place.fail(fmt::format("this ends a chain of more than {} operations", max_chain));
    return value;
  }

  int chain_length(const Value& value) {
    if (const auto known = chains_.find(&value.node()); known != chains_.end()) return known->second.length;
    int length = 0;
    for (const Value& arg : value->args) length = std::max(length, chain_length(arg) + 1);
    chains_[&value.node()] = {value, length};
    return length;
  }

  struct Chain {
    Value end;  ///< Keeps its address from being used again.
    int length = 0;
  };

  std::vector<Token> tokens_;
  std::size_t at_ = 0;
  Primaries primaries_;
  std::function<Value(const Slider&)> ask_for_slider_;
  std::map<std::string, Value, std::less<>> names_;
  std::map<const Node*, Chain> chains_;
  std::size_t slider_count_ = 0;
  int nesting_ = 0;
};

}  // namespace

Value parse(std::string_view text, const Value& colour, const Primaries& primaries,
            const std::function<Value(const Slider&)>& slider) {
  if (text.size() > max_characters)
    fail("it has {} characters, past the limit of {}", text.size(), max_characters);
  return Parser(text, colour, primaries, slider).program();
}

}  // namespace tonemill::formula
