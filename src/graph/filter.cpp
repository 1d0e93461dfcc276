#include "graph/filter.h"

#include "core/digest.h"

namespace tonemill {

std::string Filter::digest() const {
  Digest digest;
  digest.add(from.extent.width).add(from.extent.height).add(from.wraps).add(from.stacked);
  digest.add(to.width).add(to.height);
  for (const Kernel* kernel : {&across, &down}) {
    digest.add(kernel->index());
    if (const auto* bilinear = std::get_if<Bilinear>(kernel)) digest.add_all(bilinear->offsets);
    if (const auto* gaussian = std::get_if<Gaussian>(kernel)) {
      digest.add(gaussian->sigma_input_pixels).add(gaussian->outside).add(gaussian->spacing);
      digest.add(gaussian->input_margin).add(gaussian->output_margin);
    }
  }
  return digest.text();
}

}  // namespace tonemill
