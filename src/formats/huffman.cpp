#include "formats/huffman.h"

#include <isa-l/igzip_lib.h>

#include <algorithm>
#include <bit>
#include <cstring>

namespace tonemill {
namespace {

static_assert(std::endian::native == std::endian::little, "words of bits are stored as they lie in memory");

constexpr int end_of_block = 256;
constexpr int longest_match_symbol = 285;
constexpr std::size_t longest_match = 258;

std::uint64_t word_at(const std::uint8_t* bytes) {
  std::uint64_t word = 0;
  std::memcpy(&word, bytes, sizeof word);
  return word;
}

/// From about a sixteenth of the bytes. Returns whether they look like noise.
bool count_symbols(ConstBytes bytes, isal_huff_histogram& histogram) {
  constexpr std::size_t period_bytes =
      1536;  // A multiple of the dither's, at any depth: flat colour repeats there.
  constexpr std::size_t probe_spacing = 127;
  std::size_t zeros = 0;
  std::size_t repeats = 0;
  for (std::size_t at = period_bytes; at + 8 <= bytes.size(); at += probe_spacing) {
    const std::uint64_t word = word_at(&bytes[at]);
    zeros += word == 0 ? 1 : 0;
    if (word == 0) continue;
    repeats += word == word_at(&bytes[at - period_bytes]) ? 1 : 0;
    for (std::size_t i = 0; i < 8; ++i) ++histogram.lit_len_histogram[bytes[at + i]];
  }
  for (int symbol = end_of_block + 6; symbol <= longest_match_symbol; ++symbol)
    histogram.lit_len_histogram[symbol] = zeros / 256;
  histogram.lit_len_histogram[longest_match_symbol - 1] = histogram.dist_histogram[0] = 1 + zeros / 32;
  return bytes.size() > 8 * period_bytes && repeats * probe_spacing < bytes.size() / 16;
}

struct BitWriter {
  std::uint8_t* out;
  std::uint64_t bits = 0;
  std::uint64_t count = 0;

  /// At most 56 bits between flushes.
  void add(std::uint64_t code, std::uint64_t length) {
    bits |= code << count;
    count += length;
  }
  /// As ISA-L's tables pack them.
  void add(std::uint32_t code_and_length) { add(code_and_length >> 5, code_and_length & 31); }

  void flush() {
    std::memcpy(out, &bits, sizeof bits);
    out += count / 8;
    bits >>= count & 56;
    count &= 7;
  }
};

}  // namespace

std::optional<Buffer> deflate_noise(ConstBytes bytes, bool is_last) {
  isal_huff_histogram histogram{};
  isal_hufftables codes{};
  if (!count_symbols(bytes, histogram) || isal_create_hufftables(&codes, &histogram) != 0)
    return std::nullopt;

  Buffer out(2 * bytes.size() + sizeof codes.deflate_hdr + 32);  // No code has more than 15 bits.
  BitWriter writer{std::copy_n(codes.deflate_hdr, codes.deflate_hdr_count, out.bytes.data())};
  out.bytes[0] = (out.bytes[0] & ~1U) | (is_last ? 1U : 0U);
  writer.add(codes.deflate_hdr[codes.deflate_hdr_count] & ((1U << codes.deflate_hdr_extra_bits) - 1),
             codes.deflate_hdr_extra_bits);
  const auto add_literal = [&](int symbol) {
    writer.add(codes.lit_table[symbol], codes.lit_table_sizes[symbol]);
  };

  const std::uint8_t* in = bytes.data();
  const std::uint8_t* end = in + bytes.size();
  while (end - in >= 16) {
    if ((word_at(in) | word_at(in + 8)) != 0) {
      // Three codes are joined first, so that only one addition waits for the last.
      for (int group = 0; group < 5; ++group, in += 3) {
        const auto& sizes = codes.lit_table_sizes;
        const auto code = [&](int at) -> std::uint64_t { return codes.lit_table[in[at]]; };
        const unsigned first = sizes[in[0]];
        const unsigned both = first + sizes[in[1]];
        writer.add(code(0) | code(1) << first | code(2) << both, both + sizes[in[2]]);
        writer.flush();
      }
      continue;
    }
    std::size_t run = 16;  // One zero, then a copy of the byte before.
    while (run + 8 <= longest_match && in + run + 8 <= end && word_at(in + run) == 0) run += 8;
    add_literal(0);
    writer.add(codes.len_table[run - 1 - 3]);
    writer.add(codes.dist_table[0]);
    writer.flush();
    in += run;
  }
  for (; in < end; writer.flush()) add_literal(*in++);
  add_literal(end_of_block);
  if (!is_last) writer.add(0, 3);  // An empty stored block, to end on a byte.
  writer.add(0, -writer.count % 8);
  if (!is_last) writer.add(0xFFFF0000, 32);
  writer.flush();
  out.bytes = out.bytes.first(writer.out - out.bytes.data());
  return out;
}

}  // namespace tonemill
