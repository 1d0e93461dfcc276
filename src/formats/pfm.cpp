#include "formats/pfm.h"

#include <cmath>
#include <span>

#include "core/fail.h"
#include "core/parallel.h"
#include "formats/byte_reader.h"
#include "formats/orientation.h"

namespace tonemill {

ImageFile parse_pfm(std::string_view bytes) {
  constexpr std::string_view blank = " \t\r\n";
  const bool is_grey = bytes.starts_with("Pf");
  std::size_t at = 2;
  const auto number = [&] {
    while ((at = bytes.find_first_not_of(blank, at)) < bytes.size() && bytes[at] == '#')
      at = bytes.find('\n', at);
    const std::size_t start = std::exchange(at, bytes.find_first_of(blank, at));
    const auto value = at < bytes.size() ? parse_number(bytes.substr(start, at - start)) : std::nullopt;
    if (!value || !(std::abs(*value) < 1e15)) fail("the header is damaged or truncated");
    return *value;
  };
  const double width = number();
  const Extent extent = checked_extent(std::llround(width), std::llround(number()));
  const std::endian order = number() < 0 ? std::endian::little : std::endian::big;
  const int channel_count = is_grey ? 1 : 3;
  const std::size_t count = std::size_t{1} * channel_count * extent.width * extent.height;
  // One byte ends the header, or two where it was written as Windows text.
  at += bytes.substr(at).starts_with("\r\n") && bytes.size() - at > 4 * count + 1 ? 2 : 1;

  ByteReader data(ByteReader(bytes, "").at(at, "the pixel data").take(4 * count), "", order);
  const Image pixels = Image::interleaved(extent, channel_count, Sample::f32);
  for (float& sample : std::span(pixels.channels[0].at<float>(0, 0), count)) sample = data.read<float>();
  return image_file_of("PFM", Orientation{.flips_down = true}.upright(pixels), {});
}

void write_pfm(AtomicFile& file, const OutputImage& image) {
  const int width = image.extent.width;
  const int height = image.extent.height;
  const std::string header = fmt::format("PF\n{} {}\n{}\n", width, height,
                                         std::endian::native == std::endian::little ? "-1.0" : "1.0");
  file.write(header);
  stream_bands(height, image.band_rows, [&](int y, int count) -> InOrder {
    const Image band = Image::interleaved({width, count}, 3, Sample::f32);
    image.render(y, Orientation{.flips_down = true}.upright(band));
    return [&, band, rows_below = height - y - count] {
      const Channel& red = band.channels[0];
      file.seek(header.size() + red.row_stride_bytes * rows_below);
      file.write({red.at<char>(0, 0), red.at<char>(0, band.extent.height)});
    };
  });
}

}  // namespace tonemill
