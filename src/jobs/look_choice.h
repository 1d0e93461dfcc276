#pragma once

#include <optional>
#include <string>

#include "backends/renderer.h"
#include "formats/image_file.h"
#include "jobs/import.h"
#include "look/look.h"

namespace tonemill {

/// The options that choose and change a look, as they are typed.
struct LookOptions {
  std::optional<std::string> look = {};
  Names stages = {};
  Names settings = {};
  std::optional<std::string> exposure = {};
  std::optional<double> peak_nits = {};
  Backend backend = Backend::cpu;
  ImportOptions import = {};

  [[nodiscard]] bool names_a_look() const { return look || !stages.empty(); }
};

struct ChosenLook {
  Look look;
  std::string name;
  Names files;  ///< What it is read from, which no output may replace.
  Names notes = {};
};

/// With no look named, the one that suits `image`.
ChosenLook choose_look(const LookOptions& options, const ImageFile* image = nullptr);

}  // namespace tonemill
