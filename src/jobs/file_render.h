#pragma once

#include "jobs/render.h"

namespace tonemill {

/// A file that is written, and yet to be committed.
struct RenderedFile {
  std::unique_ptr<AtomicFile> file;
  Signal signal;
  Names notes;
};

/// Renders a picture through a look, deciding what becomes of its alpha.
RenderedFile render_file(const RenderJob& job, const ImageFile& image, const Look& look, const Path& output,
                         std::optional<int> depth_bits);

}  // namespace tonemill
