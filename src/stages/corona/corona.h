#pragma once

#include <functional>

#include "stages/stage.h"

namespace tonemill::stages {

inline constexpr const char* corona_study =
    "\"Reverse engineering Corona's tone mapping\", a published study of its Image Editor";
inline constexpr const char* render_batch =
    "RenderBatch (RewZes/Image-batch-editing), a third party's reader";
inline constexpr double corona_gamma = 2.2;

/// An operator of Corona's stack. They work on linear Rec.709, or on whatever the operators before have made.
Stage corona_operator(const std::string& name, Role role, Fidelity fidelity, const std::string& summary,
                      const Parameters& parameters, Value (*build)(Context&, const Value&));

/// Runs `work` between Corona's pair of conversions to and from a gamma of 2.2, unless the stack is there
/// already.
Value in_corona_gamma(const Context& s, const Value& c, const std::function<Value(const Value&)>& work);

}  // namespace tonemill::stages
