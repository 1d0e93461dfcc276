#include "core/simd.h"

#include <hwy/targets.h>

#include <algorithm>

#include "core/fail.h"

namespace tonemill {
namespace {

const std::vector<std::int64_t>& target_bits() {
  static const std::vector<std::int64_t> bits = hwy::SupportedAndGeneratedTargets();
  return bits;
}

std::size_t chosen = 0;

}  // namespace

const Names& simd_targets() {
  static const Names names = [] {
    Names result;
    for (const std::int64_t bit : target_bits()) {
      result.push_back(bit == HWY_AVX3 ? "avx512" : lower_case(hwy::TargetName(bit)));
    }
    return result;
  }();
  return names;
}

const std::string& simd_target() { return simd_targets()[chosen]; }

void use_simd_target(const std::string& name) {
  const auto found = std::ranges::find(simd_targets(), name);
  if (found == simd_targets().end()) {
    wrong_call("this processor has no SIMD target '{}'; choose from {}", name, join(simd_targets()));
  }
  chosen = found - simd_targets().begin();
  hwy::DisableTargets(target_bits()[chosen] - 1);  // Better targets have lower bits.
}

}  // namespace tonemill
