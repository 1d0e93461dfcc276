#pragma once

#include "jobs/capture/response.h"

namespace tonemill {

/// Moves some live parameters, named as uniforms are, to the least squared error in codes. Returns the root
/// mean square, in 8-bit codes.
double fit_parameters(Candidate& candidate, const Names& uniforms, const Response& response,
                      const Image& colours, const Image& codes);

/// The catalogue's stages that `explains` accepts, each after an exposure if it needs one, with as few
/// parameters changed as will do. The simplest comes first.
std::vector<Candidate> fit_stages(const Response& response, const Patches& codes,
                                  const std::function<bool(const Candidate&)>& explains);

}  // namespace tonemill
