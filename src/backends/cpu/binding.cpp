#include "backends/cpu/binding.h"

#include <algorithm>
#include <bit>

#include "backends/cpu/interpreter.h"
#include "core/samples.h"

namespace tonemill::cpu {
namespace {

struct alignas(64) Register {
  std::array<float, strip_pixels> lanes;
};

/// A thread's registers. One that holds an input or a result can stand in the image itself, to save a copy.
class Registers {
 public:
  static Registers& of_this_thread(int count) {
    thread_local Registers registers;
    if (std::ssize(registers.own_) < count) registers.own_.resize(count);
    registers.places.clear();
    for (Register& each : registers.own_) registers.places.push_back(each.lanes.data());
    return registers;
  }

  /// Places the named registers for a strip of `image`, and returns the planes that are still to be copied.
  template <class Names>
  Planes place(const Names& names, const Image& image, int x, int y) {
    Planes planes{};
    for (std::size_t c = 0; c < names.size(); ++c) {
      if (names[c] < 0) continue;
      const Channel& channel = image.channels[c];
      const bool stands_in = channel.sample == Sample::f32 && channel.pixel_stride_bytes == sizeof(float) &&
                             x + strip_pixels <= image.extent.width &&
                             std::bit_cast<std::uintptr_t>(channel.at(x, y)) % alignof(Register) == 0;
      places[names[c]] = stands_in ? channel.at<float>(x, y) : planes[c] = own_[names[c]].lanes.data();
    }
    return planes;
  }

  std::vector<float*> places;

 private:
  std::vector<Register> own_;
};

/// Whether each result is computed into a register of its own.
bool has_separate_results(const Program& program) {
  return std::ranges::all_of(program.outputs, [&](int name) {
    const auto reads_into_it = [&](const Program::Input& input) {
      return std::ranges::count(input.registers, name) > 0;
    };
    return std::ranges::count(program.outputs, name) == 1 &&
           std::ranges::none_of(program.inputs, reads_into_it);
  });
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
      fetch(tables.empty() ? Fetch::loads : quicker_fetch()),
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

void Binding::run(std::span<const Image> inputs, int top, const Image& into,
                  std::span<const Image> layers) const {
  Registers& registers = Registers::of_this_thread(register_count_);
  const bool is_separate =
      has_separate_results(*program) && into.owner;  // A caller's own pixels may be the input too.
  for (int row = 0; row < into.extent.height; ++row) {
    for (int x = 0; x < into.extent.width; x += strip_pixels) {
      const int count = std::min(strip_pixels, into.extent.width - x);
      Planes results = is_separate ? registers.place(program->outputs, into, x, row) : Planes();
      for (std::size_t i = 0; i < inputs.size(); ++i) {
        load_pixels(inputs[i], x, row, count,
                    registers.place(program->inputs[i].registers, inputs[i], x, row));
      }
      interpret(*this,
                {registers.places.data(), x, top + row, count, after_strip(inputs, x + count, row), layers});
      for (std::size_t c = 0; c < program->outputs.size() && !is_separate; ++c)
        results[c] = registers.places[program->outputs[c]];
      store_pixels(into, x, row, count, results);
    }
  }
}

}  // namespace tonemill::cpu
