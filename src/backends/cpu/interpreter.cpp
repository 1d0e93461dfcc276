#include "backends/cpu/interpreter.h"

#include <algorithm>
#include <stdexcept>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "backends/cpu/interpreter.cpp"
#include <hwy/foreach_target.h>  // Must come before highway.h.

#include "backends/cpu/tables-inl.h"
#include "backends/cpu/vector_math-inl.h"

HWY_BEFORE_NAMESPACE();
namespace tonemill::cpu::HWY_NAMESPACE {

void interpret_strip(const Binding& binding, const Strip& strip);

namespace {

/// Calls `work(i)` at the start of each vector, four to a turn of the loop.
template <class Work>
HWY_INLINE void for_each_vector(int count, const Work& work) {
  static_assert(strip_pixels % (4 * lanes) == 0);
  for (std::ptrdiff_t i = 0; i < count; i += std::ptrdiff_t{4} * lanes) {
    work(i);
    work(i + lanes);
    work(i + lanes + lanes);
    work(i + lanes + lanes + lanes);
  }
}

template <int Terms, bool Product, bool Clamped>
void sum(const Instruction& instruction, const float* constants, const Strip& strip) {
  std::array<const float*, Terms> in{};
  std::array<Vector, Terms> factor;
  for (int t = 0; t < Terms; ++t) {
    in[t] = strip[instruction.in[t]];
    factor[t] = all(constants[sum_factors + t]);
  }
  const float* other = strip[instruction.in.back()];
  const Vector offset = all(constants[sum_offset]);
  const Vector low = all(constants[sum_low]);
  const Vector high = all(constants[sum_high]);
  float* out = strip[instruction.out[0]];
  for_each_vector(strip.count, [=](std::ptrdiff_t i) HWY_ATTR {
    Vector total = offset;
    for (int t = 0; t < Terms; ++t) {
      const Vector term = Product && t == 0 ? hn::Mul(load(in[0] + i), load(other + i)) : load(in[t] + i);
      total = hn::MulAdd(factor[t], term, total);
    }
    store(Clamped ? hn::Min(hn::Max(total, low), high) : total, out + i);
  });
}

template <bool Product, bool Clamped>
void sum_of_any_length(const Instruction& instruction, const float* constants, const Strip& strip) {
  static_assert(max_terms == 4);
  switch (instruction.in.size() - (Product ? 1 : 0)) {
  case 1: return sum<1, Product, Clamped>(instruction, constants, strip);
  case 2: return sum<2, Product, Clamped>(instruction, constants, strip);
  case 3: return sum<3, Product, Clamped>(instruction, constants, strip);
  default: return sum<4, Product, Clamped>(instruction, constants, strip);
  }
}

void run_sum(const Instruction& instruction, const float* constants, const Strip& strip) {
  constexpr std::array<std::array<decltype(&sum_of_any_length<false, false>), 2>, 2> kinds{
      {{sum_of_any_length<false, false>, sum_of_any_length<false, true>},
       {sum_of_any_length<true, false>, sum_of_any_length<true, true>}}};
  kinds[instruction.has_product][instruction.is_clamped](instruction, constants, strip);
}

/// Gathers the vectors in which the table missed, runs the exact instructions on them, and fills the gaps.
void mend_curve(const Binding& exact, Strip packed, const float* in, float* out, int count) {
  std::array<int, strip_pixels / lanes> starts{};
  for (int i = 0; i < count; i += lanes) {
    if (hn::AllFalse(floats, hn::IsNaN(load(out + i)))) continue;
    store(load(in + i), packed[exact.program->inputs[0].registers[0]] + packed.count);
    starts[packed.count / lanes] = i;
    packed.count += lanes;
  }
  interpret_strip(exact, packed);
  for (int i = 0; i < packed.count; i += lanes) {
    float* to = out + starts[i / lanes];
    store(hn::IfThenElse(hn::IsNaN(load(to)), load(packed[exact.program->outputs[0]] + i), load(to)), to);
  }
}

void run_curve(const Instruction& instruction, const Binding& binding, const Strip& strip) {
  const float* in = strip[instruction.in[0]];
  float* out = strip[instruction.out[0]];
  if (read_pieces(*binding.tables[instruction.curve], binding.fetch, in, out, strip.count)) return;
  mend_curve(binding.exact_curves[instruction.curve],
             {strip.registers + binding.program->register_count, 0, 0, 0}, in, out, strip.count);
}

void fill(float number, float* out, int count) {
  for_each_vector(count, [=](std::ptrdiff_t i) HWY_ATTR { store(all(number), out + i); });
}

void run_tile(const Table& table, const Strip& strip, float* out) {
  const float* row = &table.values[static_cast<std::size_t>(strip.y % table.size) * table.size];
  for (int done = 0; done < strip.count;) {
    const int column = (strip.x + done) % table.size;
    const int count = std::min(table.size - column, strip.count - done);
    std::copy_n(row + column, count, out + done);
    done += count;
  }
}

template <std::size_t... Arg, class Function>
HWY_INLINE void map(const Instruction& instruction, const Strip& strip, const Function& function) {
  const std::array<const float*, sizeof...(Arg)> in{strip[instruction.in[Arg]]...};
  float* out = strip[instruction.out[0]];
  for_each_vector(strip.count,
                  [=](std::ptrdiff_t i) HWY_ATTR { store(function(load(in[Arg] + i)...), out + i); });
}

void run_node(const Instruction& instruction, const Strip& strip) {
  const Node& node = instruction.node.node();
  float* out = strip[instruction.out[0]];
  const auto unary = [&](const auto& function) HWY_ATTR { map<0>(instruction, strip, function); };
  const auto binary = [&](const auto& function) HWY_ATTR { map<0, 1>(instruction, strip, function); };
  switch (node.op) {
  case Op::multiply: return binary([](Vector a, Vector b) HWY_ATTR { return hn::Mul(a, b); });
  case Op::divide: return binary([](Vector a, Vector b) HWY_ATTR { return hn::Div(a, b); });
  case Op::min: return binary([](Vector a, Vector b) HWY_ATTR { return hn::Min(a, b); });
  case Op::max: return binary([](Vector a, Vector b) HWY_ATTR { return hn::Max(a, b); });
  case Op::pow: return binary([](Vector a, Vector b) HWY_ATTR { return pow(a, b); });
  case Op::abs: return unary([](Vector a) HWY_ATTR { return hn::Abs(a); });
  case Op::floor: return unary([](Vector a) HWY_ATTR { return hn::Floor(a); });
  case Op::sqrt: return unary([](Vector a) HWY_ATTR { return hn::Sqrt(hn::Max(a, all(0))); });
  case Op::log2: return unary([](Vector a) HWY_ATTR { return log2(a); });
  case Op::exp2: return unary([](Vector a) HWY_ATTR { return exp2(a); });
  case Op::log1p: return unary([](Vector a) HWY_ATTR { return log1p(a); });
  case Op::expm1: return unary([](Vector a) HWY_ATTR { return expm1(a); });
  case Op::finite: return unary([](Vector a) HWY_ATTR { return finite(a); });
  case Op::narrow: return unary(Narrower(node.small_float()));
  case Op::select_less:
    return map<0, 1, 2, 3>(instruction, strip, [](Vector a, Vector b, Vector yes, Vector no) HWY_ATTR {
      return hn::IfThenElse(hn::Lt(a, b), yes, no);
    });
  case Op::x:
    return for_each_vector(strip.count, [&](std::ptrdiff_t i) HWY_ATTR {
      store(hn::Add(hn::Iota(floats, 0), all(static_cast<float>(strip.x + i))), out + i);
    });
  case Op::y: return fill(static_cast<float>(strip.y), out, strip.count);
  case Op::line: return read_line(*node.table, strip[instruction.in[0]], out, strip.count);
  case Op::sample: return sample_layer(instruction, strip);
  case Op::trilinear:
  case Op::tetrahedral: return read_cube(instruction, strip);
  case Op::tile: return run_tile(*node.table, strip, out);
  default: throw std::logic_error("the compiler left an instruction that the interpreter lacks");
  }
}

}  // namespace

void interpret_strip(const Binding& binding, const Strip& strip) {
  constexpr std::size_t cache_line = 64;
  std::size_t fetched = 0;
  for (const Instruction& instruction : binding.program->instructions) {
    for (int line = 0; line < 3 && fetched < strip.upcoming.size(); ++line, fetched += cache_line) {
      __builtin_prefetch(&strip.upcoming[fetched], 0, 2);
    }
    const float* constants = binding.constants.data() + instruction.constants;
    switch (instruction.kind) {
    case Instruction::Kind::fill: fill(*constants, strip[instruction.out[0]], strip.count); break;
    case Instruction::Kind::sum: run_sum(instruction, constants, strip); break;
    case Instruction::Kind::curve: run_curve(instruction, binding, strip); break;
    case Instruction::Kind::node: run_node(instruction, strip); break;
    }
  }
}

}  // namespace tonemill::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace tonemill::cpu {

HWY_EXPORT(interpret_strip);

void interpret(const Binding& binding, const Strip& strip) {
  HWY_DYNAMIC_DISPATCH(interpret_strip)(binding, strip);
}

}  // namespace tonemill::cpu
#endif
