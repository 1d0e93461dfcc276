#pragma once

#include "backends/shader/export.h"
#include "engine/table_look.h"
#include "products/look_choice.h"

namespace tonemill {

struct ShaderJob {
  LookOptions look = {};
  std::string language = {};
  Path output = {};
  bool uniforms = false;  ///< Keep live parameters by name. An engine's own language always does.
  PointwiseOptions pointwise = {};
  bool overwrite = false;
  std::optional<std::string> size = {};  ///< WxH: the screen that passes are exact on.
  bool holds_meters = false;             ///< Even in passes, where they could adapt.
};

Names shader_language_names();
/// The usual one, with its dot.
std::string shader_extension(const std::string& language);

/// A file that goes beside a shader.
struct SideFile {
  std::string name;
  std::variant<std::string, Image> content;  ///< Bytes, or the pixels of a table.
};

struct PrintedShader {
  std::string text;
  std::vector<SideFile> side_files = {};
  Notes notes = {};
};

PrintedShader print_shader(const ShaderJob& job, const InputFiles& files = {});

/// Writes the shader, and what it needs beside it. Returns what the user should know.
Notes write_shader(const ShaderJob& job, const InputFiles& files = {});

}  // namespace tonemill
