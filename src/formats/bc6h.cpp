#include "formats/bc6h.h"

#include <map>

#include "core/parallel.h"

namespace tonemill {
namespace {

struct BlockMode {
  int endpoint_bits;
  std::array<int, 3> delta_bits;  ///< As many as an endpoint's mean that they are endpoints themselves.
  /// The fields after the mode's own bits: a channel, an endpoint, and its bits in the order stored, in
  /// hexadecimal.
  std::string_view layout;
};

const std::map<unsigned, BlockMode>& block_modes() {
  static const std::map<unsigned, BlockMode> modes{
      {0,
       {10,
        {5, 5, 5},
        "g244 b244 b344 r009 g009 b009 r104 g344 g203 g104 b300 g303 b104 b311 b203 r204 b322 r304 b333"}},
      {1,
       {7,
        {6, 6, 6},
        "g255 g345 r006 b301 b244 g006 b255 b322 g244 b006 b333 b354 r105 g203 g105 g303 b105 b203 r205 "
        "r305"}},
      {2,
       {11,
        {5, 4, 4},
        "r009 g009 b009 r104 r0aa g203 g103 g0aa b300 g303 b103 b0aa b311 b203 r204 b322 r304 b333"}},
      {6,
       {11,
        {4, 5, 4},
        "r009 g009 b009 r103 r0aa g344 g203 g104 g0aa g303 b103 b0aa b311 b203 r203 b300 b322 r303 g244 "
        "b333"}},
      {10,
       {11,
        {4, 4, 5},
        "r009 g009 b009 r103 r0aa b244 g203 g103 g0aa b300 g303 b104 b0aa b203 r203 b312 r303 b343"}},
      {14,
       {9,
        {5, 5, 5},
        "r008 b244 g008 g244 b008 b344 r104 g344 g203 g104 b300 g303 b104 b311 b203 r204 b322 r304 b333"}},
      {18,
       {8,
        {6, 5, 5},
        "r007 g344 b244 g007 b322 g244 b007 b334 r105 g203 g104 b300 g303 b104 b311 b203 r205 r305"}},
      {22,
       {8,
        {5, 6, 5},
        "r007 b300 b244 g007 g254 b007 g355 b344 r104 g344 g203 g105 g303 b104 b311 b203 r204 b322 r304 "
        "b333"}},
      {26,
       {8,
        {5, 5, 6},
        "r007 b311 b244 g007 b255 g244 b007 b354 r104 g344 g203 g104 b300 g303 b105 b203 r204 b322 r304 "
        "b333"}},
      {30,
       {6,
        {6, 6, 6},
        "r005 g344 b301 b244 g005 g255 b255 b322 g244 b005 g355 b333 b354 r105 g203 g105 g303 b105 b203 r205 "
        "r305"}},
      {3, {10, {10, 10, 10}, "r009 g009 b009 r109 g109 b109"}},
      {7, {11, {9, 9, 9}, "r009 g009 b009 r108 r0aa g108 g0aa b108 b0aa"}},
      {11, {12, {8, 8, 8}, "r009 g009 b009 r107 r0ba g107 g0ba b107 b0ba"}},
      {15, {16, {4, 4, 4}, "r009 g009 b009 r103 r0fa g103 g0fa b103 b0fa"}}};
  return modes;
}

/// A bit for each texel that is in the second region, and that region's texel whose index has one bit fewer.
constexpr std::array<std::uint16_t, 32> partitions{
    0xCCCC, 0x8888, 0xEEEE, 0xECC8, 0xC880, 0xFEEC, 0xFEC8, 0xEC80, 0xC800, 0xFFEC, 0xFE80,
    0xE800, 0xFFE8, 0xFF00, 0xFFF0, 0xF000, 0xF710, 0x008E, 0x7100, 0x08CE, 0x008C, 0x7310,
    0x3100, 0x8CCE, 0x088C, 0x3110, 0x6666, 0x366C, 0x17E8, 0x0FF0, 0x718E, 0x399C};
constexpr std::array<int, 32> second_anchors{15, 15, 15, 15, 15, 15, 15, 15, 15, 15, 15, 15, 15, 15, 15, 15,
                                             15, 2,  8,  2,  2,  8,  8,  15, 2,  8,  2,  2,  8,  8,  2,  2};

int sign_extended(int value, int bits) { return value << (32 - bits) >> (32 - bits); }

class Bc6hBlock {
 public:
  Bc6hBlock(std::string_view bytes, bool is_signed) : bytes_(bytes), is_signed_(is_signed) {}

  /// Fills the part of the block that `texels` holds. A reserved mode is black.
  void decode(const Image& texels) {
    unsigned number = take(2);
    if (number > 1) number |= take(3) << 2;
    const bool has_two_regions = (number & 3) != 3;
    if (const auto mode = block_modes().find(number); mode != block_modes().end())
      read_endpoints(mode->second);
    const unsigned partition = has_two_regions ? take(5) : 0;
    const int index_bits = has_two_regions ? 3 : 4;
    const int last_index = (1 << index_bits) - 1;
    for (int i = 0; i < 16; ++i) {
      const bool is_anchor = i == 0 || (has_two_regions && i == second_anchors[partition]);
      const int weight =
          (static_cast<int>(take(index_bits - (is_anchor ? 1 : 0))) * 64 + last_index / 2) / last_index;
      const std::size_t first = has_two_regions ? 2 * (partitions[partition] >> i & 1) : 0;
      if (i % 4 >= texels.extent.width || i / 4 >= texels.extent.height) continue;
      for (int c = 0; c < 3; ++c) {
        const int blended =
            (endpoints_[c][first] * (64 - weight) + endpoints_[c][first + 1] * weight + 32) >> 6;
        *texels.channels[c].at<std::uint16_t>(i % 4, i / 4) = half_bits(blended);
      }
    }
  }

 private:
  unsigned take(int count) {
    unsigned value = 0;
    for (int bit = 0; bit < count; ++bit, ++position_)
      value |= (bytes_[position_ / 8] >> position_ % 8 & 1U) << bit;
    return value;
  }

  void read_endpoints(const BlockMode& mode) {
    const auto digit = [](char letter) { return letter <= '9' ? letter - '0' : letter - 'a' + 10; };
    for (std::size_t at = 0; at < mode.layout.size(); at += 5) {
      const std::string_view field = mode.layout.substr(at, 4);
      int& endpoint = endpoints_[std::string_view("rgb").find(field[0])][digit(field[1])];
      const int step = field[3] >= field[2] ? 1 : -1;
      for (int bit = digit(field[2]); bit != digit(field[3]) + step; bit += step)
        endpoint |= static_cast<int>(take(1)) << bit;
    }
    const int bits = mode.endpoint_bits;
    for (int c = 0; c < 3; ++c) {
      std::array<int, 4>& own = endpoints_[c];
      for (int i = 1; mode.delta_bits[c] < bits && i < 4; ++i)
        own[i] = (own[0] + sign_extended(own[i], mode.delta_bits[c])) & ((1 << bits) - 1);
      for (int& endpoint : own) endpoint = unquantised(endpoint, bits);
    }
  }

  [[nodiscard]] int unquantised(int value, int bits) const {
    if (!is_signed_) {
      if (bits >= 15 || value == 0) return value;
      return value == (1 << bits) - 1 ? 0xFFFF : ((value << 16) + 0x8000) >> bits;
    }
    value = sign_extended(value, bits);
    if (bits >= 16 || value == 0) return value;
    const int size =
        std::abs(value) >= (1 << (bits - 1)) - 1 ? 0x7FFF : ((std::abs(value) << 15) + 0x4000) >> (bits - 1);
    return value < 0 ? -size : size;
  }

  [[nodiscard]] std::uint16_t half_bits(int value) const {
    if (!is_signed_) return value * 31 >> 6;
    return (value < 0 ? 0x8000 : 0) | std::abs(value) * 31 >> 5;
  }

  std::string_view bytes_;
  bool is_signed_;
  int position_ = 0;
  std::array<std::array<int, 4>, 3> endpoints_{};
};

}  // namespace

Image decode_bc6h(std::string_view blocks, Extent extent, bool is_signed) {
  constexpr int side = bc6h_block_side;
  Image pixels = Image::planar(extent, 3, Sample::f16);
  const std::size_t blocks_across = (extent.width + side - 1) / side;
  for_each_band(extent.height, side, [&](int y, int rows) {
    for (int x = 0; x < extent.width; x += side) {
      const std::size_t index = y / side * blocks_across + x / side;
      Bc6hBlock(blocks.substr(index * bc6h_block_bytes, bc6h_block_bytes), is_signed)
          .decode(pixels.crop(x, y, {std::min(side, extent.width - x), rows}));
    }
  });
  return pixels;
}

}  // namespace tonemill
