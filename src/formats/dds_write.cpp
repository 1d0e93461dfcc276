#include <algorithm>
#include <cmath>

#include "core/parallel.h"
#include "formats/byte_reader.h"
#include "formats/cicp.h"
#include "formats/dds.h"

namespace tonemill {
namespace {

constexpr std::uint32_t dxgi_rgb10a2 = 24;

std::string dds_header(Extent extent, int depth, std::uint32_t dxgi, int pixel_bytes,
                       const std::optional<Cicp>& tag, DdsAlphaMode alpha) {
  const bool is_volume = depth > 1;
  std::string header(dds_signature);
  const auto words = [&](std::initializer_list<std::uint32_t> list) { append_bytes(header, list); };
  const auto word = [](int number) { return static_cast<std::uint32_t>(number); };
  words({124, is_volume ? 0x82100FU : 0x2100FU, word(extent.height), word(extent.width),
         word(extent.width * pixel_bytes), is_volume ? word(depth) : 0, 1});
  if (tag) {
    header += dds_colour_tag;
    words({word(tag->primaries), word(tag->transfer)});
  }
  header.resize(76);
  words({32, 0x4});
  header += "DX10";
  header.resize(108);
  words({is_volume ? 0x1008U : 0x1000U, is_volume ? 0x200000U : 0, 0, 0, 0});
  words({dxgi, is_volume ? 4U : 3U, 0, 1, alpha});
  return header;
}

std::string render_texels(const OutputImage& image, Sample sample, int y, int count) {
  const Extent extent{image.extent.width, count};
  std::string bytes;
  if (image.depth_bits == 10) {
    const Image band = Image::planar(extent, image.channel_count);
    image.render(y, band);
    std::vector<std::uint32_t> words(std::size_t{1} * extent.width * count);
    pack_rgb10a2(band, words);
    for (const std::uint32_t word : words) append_bytes(bytes, {word});
    return bytes;
  }
  bytes.resize(4 * size_of(sample) * extent.width * count);
  Image band = Image::interleaved(extent, 4, sample, bytes.data());
  for (int i = 0; i < extent.width * count; ++i) band.set(i, 0, alpha_channel, 1);
  band.channel_count = image.channel_count;
  image.render(y, band);
  return bytes;
}

}  // namespace

void pack_rgb10a2(const Image& floats, std::span<std::uint32_t> words) {
  const auto code = [](float value) {
    return static_cast<std::int32_t>(std::clamp(value * 1023 + 0.5F, 0.0F, 1023.0F));
  };
  const int width = floats.extent.width;
  for (int y = 0; y < floats.extent.height; ++y) {
    const auto row = [&](int c) { return floats.channels[c].at<const float>(0, y); };
    const std::array<const float*, 3> from{row(0), row(1), row(2)};
    std::uint32_t* to = &words[std::size_t{1} * y * width];
    for (int x = 0; x < width; ++x)
      to[x] = code(from[0][x]) | code(from[1][x]) << 10 | code(from[2][x]) << 20 | 3U << 30;
  }
}

std::string rgb10a2_volume(int size, std::span<const std::uint32_t> words) {
  std::string file = dds_header({size, size}, size, dxgi_rgb10a2, 4, {}, dds_unknown_alpha);
  for (const std::uint32_t word : words) append_bytes(file, {word});
  return file;
}

void write_dds(AtomicFile& file, const OutputImage& image) {
  const int bits = image.depth_bits;
  Sample sample = Sample::u8;
  std::uint32_t dxgi = bits == 10 ? dxgi_rgb10a2 : 28;
  if (bits >= 16)
    std::tie(sample, dxgi) = bits == 16 ? std::pair(Sample::f16, 10) : std::pair(Sample::f32, 2);
  const DdsAlphaMode with_alpha = bits >= 16 ? dds_premultiplied : dds_straight;
  file.write(dds_header(image.extent, 1, dxgi, static_cast<int>(4 * size_of(sample)), cicp_of(image.signal),
                        image.channel_count == 4 ? with_alpha : dds_opaque));
  stream_bands(image.extent.height, image.band_rows, [&](int y, int count) -> InOrder {
    return [&file, bytes = render_texels(image, sample, y, count)] { file.write(bytes); };
  });
}

}  // namespace tonemill
