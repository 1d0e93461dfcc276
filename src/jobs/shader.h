#pragma once

#include "backends/shader/export.h"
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

struct PrintedShader {
  shader::Exported exported;
  Names notes;
  Names files;  ///< That the look is read from.
  bool is_reshade;
};

PrintedShader print_shader(const ShaderJob& job);

/// Writes the shader, and its tables beside it. Returns what the user should know.
Names write_shader(const ShaderJob& job);

}  // namespace tonemill
