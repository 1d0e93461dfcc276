#include "jobs/burn_in.h"

#include "drawing/canvas.h"

namespace tonemill {
namespace {

/// On a dark plate, so that it reads over anything.
Image label_of(const std::string& text) {
  constexpr int margin = 6;
  Canvas canvas({Canvas::width_of(text) + 2 * margin, Canvas::text_height + margin});
  canvas.text(margin, margin, text);
  return canvas.image;
}

void draw_label(const Image& label, const OutputImage& picture, int top, const Image& band) {
  constexpr int rows_for_each_step = 900;
  const int scale = 1 + picture.extent.height / rows_for_each_step;
  const double gain = picture.signal.is_absolute() ? 0.68 : 1;  // Ink comes out near reference white.
  const int label_top = picture.extent.height - scale * label.extent.height;
  for (int y = std::max(top, label_top); y < top + band.extent.height; ++y) {
    for (int x = 0; x < std::min(scale * label.extent.width, band.extent.width); ++x) {
      const double level = gain * label.get(x / scale, (y - label_top) / scale, 0);
      for (int c = 0; c < band.channel_count; ++c) band.set(x, y - top, c, c == alpha_channel ? 1 : level);
    }
  }
}

}  // namespace

Sink with_burn_in(Sink sink, const Names& wanted, const Path& source, std::optional<FrameNumber> frame) {
  Names parts;
  for (const std::string& what : wanted) {
    if (what == "name") parts.push_back(source.filename().string());
    if (what == "frame" && frame) parts.push_back(fmt::format("{:04}", *frame));
  }
  if (parts.empty()) return sink;
  return [sink = std::move(sink), label = label_of(join(parts, "    "))](const OutputImage& picture) {
    OutputImage labelled = picture;
    labelled.render = [&](int y, const Image& into) {
      picture.render(y, into);
      draw_label(label, picture, y, into);
    };
    sink(labelled);
  };
}

}  // namespace tonemill
