#pragma once

#include "backends/shader/export.h"
#include "engine/table_look.h"
#include "products/look_choice.h"

namespace tonemill {

struct ShaderJob {
  LookOptions look = {};
  std::string language = {};
  Path output = {};
  bool uniforms = false;  ///< Keep live parameters by name. ReShade always does.
  PointwiseOptions pointwise = {};
  bool overwrite = false;
};

Names shader_language_names();

struct PrintedShader {
  shader::Exported exported;
  Notes notes;
  bool is_reshade;
};

PrintedShader print_shader(const ShaderJob& job, const InputFiles& files = {});

/// Writes the shader, and its tables beside it. Returns what the user should know.
Notes write_shader(const ShaderJob& job, const InputFiles& files = {});

}  // namespace tonemill
