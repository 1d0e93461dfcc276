#pragma once

// A pointwise plan as a function that a person can read and paste.

#include <map>

#include "backends/shader/language.h"
#include "core/text.h"
#include "graph/plan.h"

namespace tonemill::shader {

struct ExportRequest {
  const Language* language = &glsl;
  Names heading = {};
  /// Each one's comment, and the colour after it. The last is the result.
  std::vector<std::pair<std::string, Value>> blocks = {};
  /// The uniforms to keep by name, by slot, as far as they can be. The rest become constants.
  std::map<int, Slider> sliders = {};
  std::string table_stem = {};  ///< What the tables' file names start with.
  std::string table_extension = ".dds";
};

struct ExportedTable {
  std::string file_name;
  Image pixels;  ///< RGBA floats.
};

struct Exported {
  std::string text;
  std::vector<ExportedTable> tables = {};
  Names folded = {};  ///< Uniforms that need too much arithmetic to be left to the shader.
};

Exported export_shader(const Plan& plan, const ExportRequest& request);

}  // namespace tonemill::shader
