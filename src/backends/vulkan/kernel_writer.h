#pragma once

#include <map>

#include "backends/shader/printer.h"
#include "backends/sums.h"
#include "backends/taps.h"
#include "backends/vulkan/kernels.h"

namespace tonemill::vulkan {

/// What the kernels of one plan share.
struct SharedByKernels {
  const Plan& plan;
  Kernels made = {};
  std::map<int, Resample> filters = {};  ///< By layer.
  std::map<const void*, std::size_t> offsets = {};
  Graph curves = {};
  std::map<int, std::pair<std::size_t, int>> curve_tables = {};

  /// In floats, aligned for vectors.
  std::size_t add_constants(const std::vector<float>& values) {
    made.constants.resize((made.constants.size() + 3) / 4 * 4);
    made.constants.insert(made.constants.end(), values.begin(), values.end());
    return made.constants.size() - values.size();
  }

  std::size_t offset_of(const void* owner, const std::function<std::vector<float>()>& values) {
    if (!offsets.contains(owner)) offsets[owner] = add_constants(values());
    return offsets[owner];
  }
};

/// Writes one shader. An image is a function `vec4 name(int x, int y)`, and each method here returns such a
/// name.
class KernelWriter {
 public:
  KernelWriter(SharedByKernels& shared, int layer, int target)
      : shared_(shared), kernel_{layer, "", {target}, {}} {}

  std::string surface(int index);
  std::string expression(int index);
  /// Along one axis, 'x' or 'y'.
  std::string filtered(const std::string& input, const Taps& taps, char axis);
  std::string filtered_across(const std::string& input, const Resample& filter);
  std::string resampled(const std::string& input, const Resample& filter);
  std::string convolved(const std::string& input, const Stencil& stencil, Extent extent);

  void finish(const std::string& result) &&;

 private:
  std::string image(const std::string& body, const std::string& result);
  /// A block that sets `result`. One that reads tables also leaves NaN and infinity to the exact block.
  std::string assignment(const Graph& graph, const std::vector<int>& roots);
  std::string text_of(const Sum& sum, shader::Printer& printer);
  /// A function from an x and a y between pixels.
  std::string sampler(int layer);
  std::string slot_of(int index);
  std::optional<std::string> leaf(const Value& value);
  std::size_t offset_of(const SharedTable& table);
  std::string table_entry(const SharedTable& table);
  /// The same straight pieces as on the CPU. One that missed its tolerance shows in `slopes`.
  std::string curve(const Value& function);

  SharedByKernels& shared_;
  Kernel kernel_;
  shader::Functions functions_{shader::glsl};
  int image_count_ = 0;
  int step_count_ = 0;
};

}  // namespace tonemill::vulkan
