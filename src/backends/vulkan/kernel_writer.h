#pragma once

#include <map>

#include "backends/shader/pass_writer.h"
#include "backends/sums.h"
#include "backends/vulkan/kernels.h"

namespace tonemill::vulkan {

/// What the kernels of one plan share.
struct SharedByKernels {
  const Plan& plan;
  shader::Passes passes;
  shader::Constants constants = {};
  Graph uniforms = {};
  Graph curves = {};
  std::map<int, std::pair<std::size_t, int>> curve_tables = {};
};

/// Writes one compute shader, whose images and constants are buffers.
class KernelWriter : shader::PassWriter {
 public:
  KernelWriter(SharedByKernels& shared, shader::Functions& functions)
      : PassWriter(shared.plan, shared.passes, shared.constants, functions), shared_(shared) {}

  Kernel write(const shader::Pass& pass) &&;

 private:
  std::string stored(int index) override;
  std::string expression(int index) override;
  std::string constant_at(const std::string& index) override { return "Floats(p.at[0]).at[" + index + "]"; }
  std::string triple_at(const std::string& index) override { return "Quads(p.at[0]).at[" + index + "].xyz"; }
  [[nodiscard]] std::string_view unrolled() const override { return "[[unroll]] "; }

  /// A block that sets `result`. One that reads tables also leaves NaN and infinity to the exact block.
  std::string assignment(const Graph& graph, const std::vector<int>& roots);
  std::string text_of(const Sum& sum, shader::Printer& printer);
  std::string slot_of(int index);
  std::optional<std::string> leaf(const Value& value);
  /// The same straight pieces as on the CPU. One that missed its tolerance shows in `slopes`.
  std::string curve(const Value& function);

  SharedByKernels& shared_;
  Kernel kernel_;
  int step_count_ = 0;
};

}  // namespace tonemill::vulkan
