#pragma once

#include "core/files.h"
#include "core/text.h"
#include "tonemill/options.h"
#include "tonemill/report.h"

namespace tonemill {

class InputFiles;

struct RenderJob {
  Names sources = {};  ///< Files, folders, globs and patterns.
  Path output = {};
  RenderOptions options = {};
};

/// Does all that `tonemill render` does. One picture fails by an exception. In a batch a bad file is
/// reported, and the rest go on.
Report render(const RenderJob& job, const Listener& listener = {});
/// The same within a session that is there already, and its reach.
Report render(const RenderJob& job, const InputFiles& files, const Listener& listener);

}  // namespace tonemill
