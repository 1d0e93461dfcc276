#pragma once

#include <optional>
#include <string>

#include "backends/renderer.h"
#include "formats/corona/conf.h"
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
  std::optional<Look> given = {};                   ///< In memory, instead of by name.
  std::optional<double> screenshot_peak_nits = {};  ///< Instead of measuring the one picture.

  [[nodiscard]] bool names_a_look() const { return look || given || !stages.empty(); }
};

struct ChosenLook {
  Look look;
  std::string name;
  Names files;  ///< What it is read from, which no output may replace.
  Names notes = {};
  std::optional<Conf> corona = {};  ///< The settings that it came from, if they are Corona's.
};

/// With no look named, the one that suits `image`.
ChosenLook choose_look(const LookOptions& options, const ImageFile* image = nullptr);

/// Writes the look as a look file, or as Corona's settings over those in `base`. Returns what the user should
/// know.
Names export_look(const LookOptions& options, const std::optional<std::string>& base, const Path& output);

}  // namespace tonemill
