#include "formats/radiance.h"

#include <cmath>
#include <span>

#include "core/fail.h"
#include "formats/byte_reader.h"
#include "formats/orientation.h"

namespace tonemill {
namespace {

struct RadianceHeader {
  bool is_xyz = false;
  std::optional<Primaries> primaries = {};
  std::array<double, 3> gain{1, 1, 1};
  double pixel_aspect = 1;

  void read(std::string_view line) {
    const std::size_t equals = line.find('=');
    if (equals == std::string_view::npos) return;
    const std::string_view key = trim(line.substr(0, equals));
    const std::string_view value = trim(line.substr(equals + 1));
    const auto numbers = [&](std::size_t count, bool positive) {
      std::vector<double> result;
      for (const std::string_view word : words(value)) result.push_back(parse_number(word).value_or(NAN));
      const auto is_legal = [&](double number) { return std::isfinite(number) && (!positive || number > 0); };
      if (result.size() != count || !std::ranges::all_of(result, is_legal))
        fail("the header is damaged: {}", excerpt(line));
      return result;
    };
    if (key == "FORMAT") {
      is_xyz = value == "32-bit_rle_xyze";
      if (!is_xyz && value != "32-bit_rle_rgbe") fail("unsupported Radiance format: {}", excerpt(value));
    } else if (key == "EXPOSURE") {
      for (double& channel : gain) channel *= numbers(1, true)[0];
    } else if (key == "COLORCORR") {
      for (int c = 0; c < 3; ++c) gain[c] *= numbers(3, true)[c];
    } else if (key == "PIXASPECT") {  // Height over width.
      pixel_aspect /= numbers(1, true)[0];
    } else if (key == "PRIMARIES") {
      const std::vector<double> p = numbers(8, false);
      if (p != std::vector<double>(8)) primaries = {{p[0], p[1]}, {p[2], p[3]}, {p[4], p[5]}, {p[6], p[7]}};
    }
  }
};

std::string_view radiance_line(std::string_view& rest) {
  const std::size_t end = rest.find('\n');
  if (end == std::string_view::npos) fail("the file is truncated in its header");
  return trim(std::exchange(rest, rest.substr(end + 1)).substr(0, end));
}

/// Each of the four bytes in runs of its own.
void read_split_runs(ByteReader& data, std::span<std::uint8_t> line) {
  const std::size_t length = line.size() / 4;
  for (std::size_t c = 0; c < 4; ++c) {
    for (std::size_t x = 0; x < length;) {
      const std::size_t code = data.u8();
      const bool repeats = code > 128;
      const std::size_t count = repeats ? code - 128 : code;
      if (count == 0 || count > length - x) data.refuse("has a run past the end of its line");
      const std::string_view run = data.take(repeats ? 1 : count);
      for (std::size_t i = 0; i < count; ++i) line[4 * x++ + c] = run[repeats ? 0 : i];
    }
  }
}

/// Whole pixels, where (1, 1, 1, n) repeats the last one.
void read_pixel_runs(ByteReader& data, std::span<std::uint8_t> line) {
  int shift = 0;
  for (std::size_t at = 0; at < line.size();) {
    const std::string_view pixel = data.take(4);
    if (!pixel.starts_with("\1\1\1") || at == 0) {
      for (const char byte : pixel) line[at++] = byte;
      shift = 0;
      continue;
    }
    const std::size_t bytes = 4 * (std::size_t{static_cast<std::uint8_t>(pixel[3])} << shift);
    if (shift > 24 || bytes > line.size() - at) data.refuse("has a run past the end of its line");
    for (const std::size_t end = at + bytes; at < end; ++at) line[at] = line[at - 4];
    shift += 8;
  }
}

/// Keeps the four bytes of each pixel, and makes floats of a band when it is asked for.
class RgbeSource : public RowSource {
 public:
  explicit RgbeSource(const Image& rgbe)
      : RowSource(rgbe.extent, 3, Sample::f32, default_band_rows), rgbe_(rgbe) {
    for (int exponent = 1; exponent < 256; ++exponent) scales_[exponent] = std::ldexp(1.0F, exponent - 136);
  }

  [[nodiscard]] Image read(int y, int count) const override {
    Image band = Image::planar({extent.width, count}, 3);
    for (int row = 0; row < count; ++row) {
      for (int x = 0; x < extent.width; ++x) {
        const auto* pixel = rgbe_.channels[0].at<std::uint8_t>(x, y + row);
        for (int c = 0; c < 3; ++c)
          *band.channels[c].at<float>(x, row) = static_cast<float>(pixel[c]) * scales_[pixel[3]];
      }
    }
    return band;
  }

 private:
  Image rgbe_;
  std::array<float, 256> scales_{};
};

}  // namespace

ImageFile parse_radiance(std::string_view bytes) {
  RadianceHeader header;
  for (std::string_view line = radiance_line(bytes); !line.empty(); line = radiance_line(bytes))
    header.read(line);
  const std::string_view size_line = radiance_line(bytes);
  const std::vector<std::string_view> size = words(size_line);
  const auto sign_of = [&](char axis) {
    for (std::size_t i = 0; size.size() == 4 && i < 4; i += 2) {
      const std::optional<double> count = parse_number(size[i + 1]);
      if (size[i].size() == 2 && size[i][1] == axis && count >= 0 && count < 1e15) return size[i][0];
    }
    fail("the header is damaged: its size is '{}'", excerpt(size_line));
  };
  const bool flips_across = sign_of('X') == '-';
  const bool flips_down = sign_of('Y') == '+';
  const Extent stored =
      checked_extent(std::llround(*parse_number(size[3])), std::llround(*parse_number(size[1])));

  ByteReader data(bytes, "the pixel data");
  ByteReader(data).take(std::uint64_t{4} * stored.height);  // The least that the lines can take.
  const Image rgbe = Image::interleaved(stored, 4, Sample::u8);
  const std::string split_mark{2, 2, static_cast<char>(stored.width >> 8), static_cast<char>(stored.width)};
  for (int y = 0; y < stored.height; ++y) {
    const std::span line(rgbe.channels[0].at<std::uint8_t>(0, y), std::size_t{4} * stored.width);
    const bool is_split = stored.width < 0x8000 && ByteReader(data).take(4) == split_mark;
    if (is_split) data.take(4);
    is_split ? read_split_runs(data, line) : read_pixel_runs(data, line);
  }
  const Source pixels =
      std::make_shared<RgbeSource>(Orientation{size[0][1] == 'X', flips_across, flips_down}.upright(rgbe));
  return {.format = "Radiance",
          .channels = header.is_xyz ? Names{"X", "Y", "Z"} : Names{"R", "G", "B"},
          .signal = {.primaries = header.is_xyz ? cie_xyz : header.primaries.value_or(rec709).snapped(),
                     .stored_gain = header.gain},
          .is_tagged = header.is_xyz || header.primaries,
          .pixel_aspect = header.pixel_aspect,
          .stored = pixels,
          .display = pixels->extent};
}

}  // namespace tonemill
