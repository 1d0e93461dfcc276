#pragma once

#include "jobs/look_choice.h"
#include "jobs/table_look.h"

namespace tonemill {

struct ShaderJob {
  LookOptions look = {};
  std::string language = {};
  Path output = {};
  bool uniforms = false;  ///< Keep live parameters by name. ReShade always does.
  PointwiseOptions pointwise = {};
};

Names shader_language_names();

/// Writes the shader, and its tables beside it. Returns what the user should know.
Names write_shader(const ShaderJob& job);

}  // namespace tonemill
