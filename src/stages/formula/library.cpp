#include "stages/formula/library.h"

#include <numbers>

#include "colour/transfers.h"
#include "graph/functions.h"

namespace tonemill::formula {
namespace {

Function of_one(Value (*function)(const Value&)) {
  return {1, [=](const std::vector<Value>& a) { return function(a[0]); }};
}

Function of_two(Value (*function)(const Value&, const Value&)) {
  return {2, [=](const std::vector<Value>& a) { return function(a[0], a[1]); }};
}

Function of_three(Value (*function)(const Value&, const Value&, const Value&)) {
  return {3, [=](const std::vector<Value>& a) { return function(a[0], a[1], a[2]); }};
}

/// Past this a float is infinite on one back end and not on another.
Value bounded_exp2(const Value& x) { return exp2(min(x, 127)); }

}  // namespace

const std::map<std::string, Function, std::less<>>& functions() {
  constexpr double turn = 2 * std::numbers::pi;
  static const std::map<std::string, Function, std::less<>> all{
      {"abs", of_one(abs)},
      {"clamp", of_three(clamp)},
      {"cos", of_one([](const Value& x) { return cos_of_turns(x / turn); })},
      {"dot", of_two(dot)},
      {"exp", of_one([](const Value& x) { return bounded_exp2(x * std::numbers::log2e); })},
      {"exp2", of_one(bounded_exp2)},
      {"floor", of_one(floor)},
      {"fract", of_one(fraction)},
      {"from_srgb", of_one(linear_from_srgb)},
      {"largest", of_one(largest)},
      {"lerp", of_three(mix)},
      {"log", of_one(log)},
      {"log10", of_one([](const Value& x) { return log(x) / std::numbers::ln10; })},
      {"log2", of_one(log2)},
      {"max", of_two(max)},
      {"min", of_two(min)},
      {"mix", of_three(mix)},
      {"pow", of_two(pow)},
      {"saturate", of_one(saturate)},
      {"sin", of_one([](const Value& x) { return sin_of_turns(x / turn); })},
      {"smallest", of_one(smallest)},
      {"smoothstep", of_three(smoothstep)},
      {"sqrt", of_one(sqrt)},
      {"step", of_two([](const Value& edge, const Value& x) { return select(x < edge, 0, 1); })},
      {"tanh", of_one([](const Value& x) { return 1 - 2 / (1 + exp(2 * clamp(x, -20, 20))); })},
      {"to_srgb", of_one(srgb_from_linear)}};
  return all;
}

}  // namespace tonemill::formula
