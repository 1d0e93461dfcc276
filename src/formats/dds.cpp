#include "formats/dds.h"

#include <Imath/half.h>

#include <cmath>

#include "core/text.h"
#include "formats/bc6h.h"
#include "formats/byte_reader.h"
#include "formats/cicp.h"

namespace tonemill {
namespace {

using Rgba = std::array<double, 4>;
using Masks = std::array<std::uint64_t, 3>;

double bits_of(std::uint32_t word, int first, int count) { return word >> first & ((1U << count) - 1); }

Rgba unpack_rgb10a2(std::uint32_t word) {
  return {bits_of(word, 0, 10) / 1023, bits_of(word, 10, 10) / 1023, bits_of(word, 20, 10) / 1023,
          bits_of(word, 30, 2) / 3};
}

Rgba unpack_bgr10a2(std::uint32_t word) {
  const auto [b, g, r, a] = unpack_rgb10a2(word);
  return {r, g, b, a};
}

Rgba unpack_r11g11b10(std::uint32_t word) {  // Each is a half with no sign and fewer fraction bits.
  return {imath_half_to_float((word & 0x7FF) << 4), imath_half_to_float((word >> 11 & 0x7FF) << 4),
          imath_half_to_float(word >> 22 << 5), 1};
}

Rgba unpack_rgb9e5(std::uint32_t word) {
  const double scale = std::exp2(bits_of(word, 27, 5) - 24);
  return {bits_of(word, 0, 9) * scale, bits_of(word, 9, 9) * scale, bits_of(word, 18, 9) * scale, 1};
}

struct DdsFormat {
  std::string_view name;
  std::uint64_t dxgi;
  int channel_count;
  int pixel_bytes;  ///< None for blocks.
  Sample sample = Sample::f32;
  Rgba (*unpack)(std::uint32_t) = nullptr;
  std::uint64_t legacy_four_cc = 0;
  Masks legacy_masks = {};
};

constexpr Masks rgb_masks{0xFF, 0xFF00, 0xFF0000};
constexpr Masks bgr_masks{0xFF0000, 0xFF00, 0xFF};

// D3DX wrote the red and blue masks of 10:10:10:2 backwards, and Microsoft's readers assume that every file
// does.
constexpr std::array<DdsFormat, 19> dds_formats{{
    {"R32G32B32A32_FLOAT", 2, 4, 16, Sample::f32, nullptr, 116},
    {"R32G32B32_FLOAT", 6, 3, 12},
    {"R16G16B16A16_FLOAT", 10, 4, 8, Sample::f16, nullptr, 113},
    {"R16G16B16A16_UNORM", 11, 4, 8, Sample::u16, nullptr, 36},
    {"R10G10B10A2_UNORM", 24, 4, 4, Sample::f32, unpack_rgb10a2, 0, {0x3FF00000, 0xFFC00, 0x3FF}},
    {"B10G10R10A2_UNORM", 0, 4, 4, Sample::f32, unpack_bgr10a2, 0, {0x3FF, 0xFFC00, 0x3FF00000}},
    {"R11G11B10_FLOAT", 26, 3, 4, Sample::f32, unpack_r11g11b10},
    {"R9G9B9E5_SHAREDEXP", 67, 3, 4, Sample::f32, unpack_rgb9e5},
    {"R8G8B8A8_UNORM", 28, 4, 4, Sample::u8, nullptr, 0, rgb_masks},
    {"R8G8B8A8_UNORM_SRGB", 29, 4, 4, Sample::u8},
    {"B8G8R8A8_UNORM", 87, 4, 4, Sample::u8, nullptr, 0, bgr_masks},
    {"B8G8R8A8_UNORM_SRGB", 91, 4, 4, Sample::u8},
    {"B8G8R8X8_UNORM", 88, 3, 4, Sample::u8},
    {"B8G8R8X8_UNORM_SRGB", 93, 3, 4, Sample::u8},
    {"B8G8R8_UNORM", 0, 3, 3, Sample::u8, nullptr, 0, bgr_masks},
    {"R8G8B8_UNORM", 0, 3, 3, Sample::u8, nullptr, 0, rgb_masks},
    {"BC6H_TYPELESS", 94, 3, 0},
    {"BC6H_UF16", 95, 3, 0},
    {"BC6H_SF16", 96, 3, 0},
}};

constexpr std::uint64_t flag_four_cc = 0x4;
constexpr std::uint64_t flag_alpha = 0x1;
constexpr std::uint64_t flag_depth = 0x800000;
constexpr std::uint64_t flag_cube = 0x4;
constexpr std::uint64_t dimension_volume = 4;

DdsFormat dxgi_format(std::uint64_t dxgi) {
  const auto* found = std::ranges::find(dds_formats, dxgi, &DdsFormat::dxgi);
  if (found != dds_formats.end() && dxgi != 0) return *found;
  const bool in_blocks = (dxgi >= 70 && dxgi <= 84) || (dxgi >= 97 && dxgi <= 99);
  fail("unsupported DDS format: DXGI {}{}", dxgi, in_blocks ? ", which is block-compressed" : "");
}

DdsFormat legacy_format(ByteReader block) {
  const std::uint64_t flags = block.u32();
  const std::string_view letters = ByteReader(block).take(4);
  const std::uint64_t four_cc = block.u32();
  const std::uint64_t bits = block.u32();
  const Masks masks{block.u32(), block.u32(), block.u32()};
  const bool by_four_cc = (flags & flag_four_cc) != 0;
  if (letters == "XBOX") fail("unsupported DDS format: XBOX, whose texels the console's SDK has tiled");
  for (DdsFormat format : dds_formats) {
    if (by_four_cc && four_cc != 0 && format.legacy_four_cc == four_cc) return format;
    if (!by_four_cc && masks[0] != 0 && format.legacy_masks == masks &&
        bits == std::uint64_t{8} * format.pixel_bytes) {
      if ((flags & flag_alpha) == 0) format.channel_count = 3;
      return format;
    }
  }
  if (by_four_cc)
    fail("unsupported DDS format: FourCC {}", four_cc < 256 ? std::to_string(four_cc) : excerpt(letters));
  fail("unsupported DDS format: {} bits with a red mask of {:#x}", bits, masks[0]);
}

std::uint64_t bytes_of_level(const DdsFormat& format, Extent extent) {
  if (format.pixel_bytes > 0) return std::uint64_t{1} * format.pixel_bytes * extent.width * extent.height;
  const auto blocks = [](int side) -> std::uint64_t {
    return (side + bc6h_block_side - 1) / bc6h_block_side;
  };
  return bc6h_block_bytes * blocks(extent.width) * blocks(extent.height);
}

std::uint64_t bytes_with_mips(const DdsFormat& format, Extent extent, std::uint64_t mip_count) {
  std::uint64_t total = 0;
  for (int level = 0; level < static_cast<int>(std::clamp<std::uint64_t>(mip_count, 1, 20)); ++level)
    total +=
        bytes_of_level(format, {std::max(extent.width >> level, 1), std::max(extent.height >> level, 1)});
  return total;
}

/// `face_bits` has one for each face that a cube map holds.
Names dds_layers(std::uint64_t face_bits, std::uint64_t array_size) {
  constexpr std::uint64_t longest_array = 2048;
  constexpr std::array faces{"+x", "-x", "+y", "-y", "+z", "-z"};
  if (array_size > longest_array) fail("the file is past the limit of {} slices", longest_array);
  Names layers;
  for (std::uint64_t slice = 0; slice < std::max<std::uint64_t>(array_size, 1); ++slice) {
    const std::string number = array_size > 1 ? std::to_string(slice) : "";
    if (face_bits == 0 && array_size > 1) layers.push_back(number);
    for (std::size_t face = 0; face < faces.size(); ++face) {
      if ((face_bits >> face & 1) != 0) layers.push_back(number + faces[face]);
    }
  }
  return layers;
}

Alpha dds_alpha(const DdsFormat& format, std::uint64_t mode, bool holds_floats) {
  if (format.channel_count < 4 || mode == dds_opaque || mode == dds_custom_alpha) return Alpha::none;
  if (mode == dds_straight || mode == dds_premultiplied)
    return mode == dds_straight ? Alpha::straight : Alpha::premultiplied;
  return holds_floats ? Alpha::premultiplied : Alpha::straight;
}

Image pixels_of(const DdsFormat& format, Extent extent, ByteReader data) {
  if (format.pixel_bytes == 0)
    return decode_bc6h(data.take(bytes_of_level(format, extent)), extent, format.name.ends_with("SF16"));
  const std::ptrdiff_t row_bytes = std::ptrdiff_t{format.pixel_bytes} * extent.width;
  auto* start = reinterpret_cast<std::byte*>(
      const_cast<char*>(ByteReader(data).take(row_bytes * extent.height).data()));
  if (format.unpack == nullptr) {
    Image view{extent, format.channel_count, {}, {}};
    for (int c = 0; c < format.channel_count; ++c) {
      view.channels[c] = {start + c * size_of(format.sample), format.sample, format.pixel_bytes, row_bytes};
    }
    if (format.name.starts_with('B')) std::swap(view.channels[0], view.channels[2]);
    return view;
  }
  Image image = Image::planar(extent, format.channel_count);
  for (int y = 0; y < extent.height; ++y) {
    for (int x = 0; x < extent.width; ++x) {
      const Rgba texel = format.unpack(data.read<std::uint32_t>());
      for (int c = 0; c < format.channel_count; ++c)
        *image.channels[c].at<float>(x, y) = static_cast<float>(texel[c]);
    }
  }
  return image;
}

}  // namespace

Dds parse_dds(std::string_view bytes, const std::optional<std::string>& layer) {
  ByteReader header(bytes, "the DDS header");
  if (header.take(4) != dds_signature || header.u32() != 124) header.refuse("does not start as one");
  // Real files leave most flags, the pitch and the mip count at zero, so only these are trusted.
  bool is_volume = (header.u32() & flag_depth) != 0;
  const auto height = static_cast<std::int64_t>(header.u32());
  const auto width = static_cast<std::int64_t>(header.u32());
  header.take(4);
  const auto stated_depth = static_cast<std::int64_t>(header.u32());

  const bool has_dx10 = header.at(84, "the DDS header").take(4) == "DX10";
  ByteReader extension = header.at(128, "the DDS header's DX10 part");
  const DdsFormat format =
      has_dx10 ? dxgi_format(extension.u32()) : legacy_format(header.at(80, "the DDS pixel format"));
  const auto dx10_word = [&] { return has_dx10 ? extension.u32() : 0; };
  is_volume = dx10_word() == dimension_volume || is_volume;
  const std::uint64_t faces =
      (dx10_word() & flag_cube) != 0 ? 0x3F : header.at(112, "the DDS header").u32() >> 10 & 0x3F;
  const std::uint64_t array_size = dx10_word();
  const std::int64_t depth = is_volume ? std::max<std::int64_t>(stated_depth, 1) : 1;
  const Extent extent = checked_extent(width, checked_extent(width, height).height * depth);

  Dds dds{std::string(format.name),
          static_cast<int>(depth),
          {},
          format.name.find("UNORM") == std::string_view::npos};
  dds.alpha = dds_alpha(format, dx10_word() & 7, dds.holds_floats);
  if (!is_volume) dds.layers = dds_layers(faces, array_size);
  std::uint64_t offset = has_dx10 ? 148 : 128;
  if (!dds.layers.empty()) {
    dds.layer = lower_case(layer.value_or(dds.layers[0]));
    const auto found = std::ranges::find(dds.layers, dds.layer);
    if (found == dds.layers.end())
      fail("there is no layer '{}'; choose from {}", excerpt(dds.layer), excerpt(join(dds.layers)));
    offset += (found - dds.layers.begin()) * bytes_with_mips(format, extent, header.u32());
  }
  dds.pixels = pixels_of(format, extent, header.at(offset, "the DDS pixel data"));
  return dds;
}

ImageFile read_dds(const Path& path, const std::optional<std::string>& layer) {
  const auto bytes = std::make_shared<std::string>(read_file(path, max_image_file_mib));
  Dds dds = parse_dds(*bytes, layer);
  if (dds.alpha == Alpha::none) dds.pixels.channel_count = 3;
  if (!dds.pixels.owner) dds.pixels.owner = bytes;
  Signal signal{.transfer = dds.holds_floats ? Transfer::linear : Transfer::srgb};
  ByteReader reserved = ByteReader(*bytes, "").at(32, "the DDS header");
  const bool is_tagged = reserved.take(4) == dds_colour_tag;
  if (is_tagged) signal = signal_of({reserved.read<int>(), reserved.read<int>()});
  Notes notes;
  if (!layer && dds.layers.size() > 1) {
    notes.push_back({Note::Kind::advice,
                     {fmt::format("this is only the first of its pictures, {}", excerpt(join(dds.layers))),
                      {{"choose another with", {"layer"}}}}});
  }
  return {.format = "DDS " + dds.format,
          .layers = dds.layers,
          .layer = dds.layer,
          .channels = {"R", "G", "B"},
          .signal = signal,
          .is_tagged = is_tagged,
          .alpha = dds.alpha,
          .may_be_hdr10 = !is_tagged && dds.format == "R10G10B10A2_UNORM",
          .packed_code_bits = dds.format.ends_with("10A2_UNORM") ? std::optional(10) : std::nullopt,
          .stored = source_of(dds.pixels),
          .display = dds.pixels.extent,
          .notes = notes};
}

}  // namespace tonemill
