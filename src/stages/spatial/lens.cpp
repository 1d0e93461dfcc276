#include "stages/spatial/lens.h"

namespace tonemill::stages {

Value apply_lens(Plan& plan, const Raster& image, const std::vector<LensKernel>& kernels) {
  if (kernels.empty()) return 0;
  std::vector<Value> shares;
  for (const LensKernel& kernel : kernels) {
    shares.resize(std::max(shares.size(), kernel.shares.size()));
    for (std::size_t level = 0; level < kernel.shares.size(); ++level)
      shares[level] = shares[level] + kernel.gain * kernel.shares[level];
  }
  const auto term = [&](int level, const Raster& own) {
    Value total = 0;
    for (const LensKernel& kernel : kernels) {
      if (level < std::ssize(kernel.shares)) total = total + kernel.gain * kernel.term(plan, level, own);
    }
    return total;
  };
  // A streak's cubic weights can dip below zero.
  return max(lens_pyramid.sum(plan, image, static_cast<int>(shares.size()), term), 0) +
         lens_pyramid.spilled(plan, image, shares);
}

}  // namespace tonemill::stages
