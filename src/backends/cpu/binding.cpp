#include "backends/cpu/binding.h"

#include <algorithm>

#include "backends/cpu/interpreter.h"
#include "core/samples.h"

namespace tonemill::cpu {
namespace {

struct alignas(64) Register {
  std::array<float, strip_pixels> lanes;
};

float* registers_of_this_thread(int count) {
  thread_local std::vector<Register> registers;
  if (std::ssize(registers) < count) registers.resize(count);
  return registers[0].lanes.data();
}

template <class Names>
Planes planes_of(float* registers, const Names& names) {
  Planes planes{};
  for (std::size_t c = 0; c < names.size(); ++c) {
    if (names[c] >= 0) planes[c] = registers + std::ptrdiff_t{names[c]} * strip_pixels;
  }
  return planes;
}

std::span<const std::byte> after_strip(std::span<const Image> inputs, int x, int row) {
  if (inputs.empty()) return {};
  const Channel& first = inputs[0].channels[0];
  const auto pixels = std::min(strip_pixels, inputs[0].extent.width - x);
  return {first.at(x, row),
          static_cast<std::size_t>(std::max<std::ptrdiff_t>(pixels * first.pixel_stride_bytes, 0))};
}

}  // namespace

Binding::Binding(const Program& program, std::span<const double> uniforms)
    : program(&program),
      constants(program.constants.outputs.size()),
      tables(program.curves.size()),
      evaluator_(program.constants, uniforms) {
  for (const auto& curve : program.curves) {
    exact_curves.emplace_back(curve->exact, uniforms);
    register_count_ = std::max(register_count_, curve->exact.register_count);
  }
  register_count_ += program.register_count;
  set_uniforms(uniforms);
}

void Binding::set_uniforms(std::span<const double> uniforms) {
  evaluator_.set_uniforms(uniforms);
  for (int i = 0; i < std::ssize(constants); ++i) constants[i] = static_cast<float>(evaluator_.output(i)[0]);
  for (std::size_t i = 0; i < tables.size(); ++i) {
    tables[i] = program->curves[i]->table(uniforms);
    exact_curves[i].set_uniforms(uniforms);
  }
}

void Binding::run(std::span<const Image> inputs, int top, const Image& into) const {
  float* registers = registers_of_this_thread(register_count_);
  const Planes results = planes_of(registers, program->outputs);
  for (int row = 0; row < into.extent.height; ++row) {
    for (int x = 0; x < into.extent.width; x += strip_pixels) {
      const int count = std::min(strip_pixels, into.extent.width - x);
      for (std::size_t i = 0; i < inputs.size(); ++i) {
        load_pixels(inputs[i], x, row, count, planes_of(registers, program->inputs[i].registers));
      }
      interpret(*this, {registers, x, top + row, count, after_strip(inputs, x + count, row)});
      store_pixels(into, x, row, count, results);
    }
  }
}

}  // namespace tonemill::cpu
