#pragma once

#include "jobs/capture/response.h"

namespace tonemill {

/// Moves some live parameters, named as uniforms are, to the least squared error in codes. Returns the root
/// mean square, in 8-bit codes.
double fit_parameters(Candidate& candidate, const Names& uniforms, const Response& response,
                      const Image& colours, const Image& codes);

/// The simplest of the catalogue's stages that `explains` accepts, after an exposure if it needs one, with as
/// few parameters changed as will do.
std::optional<Candidate> fit_stage(const Response& response, const Patches& codes,
                                   const std::function<bool(const Candidate&)>& explains);

}  // namespace tonemill
