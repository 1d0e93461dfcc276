#include "exr_files.h"

#include <OpenEXR/ImfFrameBuffer.h>
#include <OpenEXR/ImfOutputFile.h>
#include <OpenEXR/ImfTiledOutputFile.h>

#include "core/image.h"

namespace tonemill::test {

void write_test_exr(const Path& path, Imf::Header header, const Names& channels, const Sampler& sample,
                    Imf::PixelType type) {
  const Imath::Box2i window = header.dataWindow();
  const Extent extent{window.size().x + 1, window.size().y + 1};
  std::vector<Image> planes;
  Imf::FrameBuffer buffer;
  for (int index = 0; index < std::ssize(channels); ++index) {
    const Image& plane =
        planes.emplace_back(Image::interleaved(extent, 1, type == Imf::HALF ? Sample::f16 : Sample::f32));
    for (int y = 0; y < extent.height; ++y) {
      for (int x = 0; x < extent.width; ++x) plane.set(x, y, 0, sample(x, y, index));
    }
    header.channels().insert(channels[index], Imf::Channel(type));
    buffer.insert(channels[index], Imf::Slice::Make(type, plane.channels[0].data, window));
  }
  if (header.hasTileDescription()) {
    Imf::TiledOutputFile file(path.string().c_str(), header);
    file.setFrameBuffer(buffer);
    file.writeTiles(0, file.numXTiles() - 1, 0, file.numYTiles() - 1);
  } else {
    Imf::OutputFile file(path.string().c_str(), header);
    file.setFrameBuffer(buffer);
    file.writePixels(extent.height);
  }
}

void write_flat_exr(const Path& path, const std::vector<double>& values, int width, int height) {
  Names channels{"R", "G", "B", "A"};
  channels.resize(values.size());
  write_test_exr(path, {width, height}, channels, [&](int, int, int index) { return values[index]; });
}

}  // namespace tonemill::test
