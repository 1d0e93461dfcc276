#pragma once

// A pointwise plan as a function that a person can read and paste.

#include <map>

#include "core/text.h"
#include "graph/plan.h"

namespace tonemill::shader {

enum class Dialect { glsl, hlsl, wgsl, reshade };

struct Slider {
  double low = 0;
  double high = 0;
  std::string help = {};
};

struct ExportRequest {
  Dialect dialect = Dialect::glsl;
  Names heading = {};
  /// Each one's comment, and the colour after it. The last is the result.
  std::vector<std::pair<std::string, Value>> blocks = {};
  /// The uniforms to keep by name, by slot, as far as they can be. The rest become constants.
  std::map<int, Slider> sliders = {};
  std::string table_stem = {};  ///< What the tables' file names start with.
};

struct ExportedTable {
  std::string file_name;
  Image pixels;  ///< RGBA floats, or for ReShade each float's four bytes.
};

struct Exported {
  std::string text;
  std::vector<ExportedTable> tables = {};
  Names folded = {};  ///< Uniforms that need too much arithmetic to be left to the shader.
};

Exported export_shader(const Plan& plan, const ExportRequest& request);

}  // namespace tonemill::shader
