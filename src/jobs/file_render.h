#pragma once

#include "jobs/render.h"

namespace tonemill {

struct Rendered {
  Signal signal;
  Names notes;
};

/// Renders a picture through a look, deciding what becomes of its alpha. Where that changes its mind, `write`
/// is left by an exception and called again.
Rendered render_to(const RenderJob& job, const ImageFile& image, const Look& look, const OutputFormat& format,
                   std::optional<int> depth_bits, const std::function<void(const OutputImage&)>& write);

/// Whether a PNG of the picture would keep its alpha, through a look that spreads no light.
bool alpha_is_worth_keeping(const ImageFile& image);

/// A file that is written, and yet to be committed.
struct RenderedFile : Rendered {
  std::unique_ptr<AtomicFile> file;
};

RenderedFile render_file(const RenderJob& job, const ImageFile& image, const Look& look, const Path& output,
                         std::optional<int> depth_bits);

}  // namespace tonemill
