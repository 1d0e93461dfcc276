#include "formats/video/nut.h"

#include <numeric>

#include "formats/byte_reader.h"

namespace tonemill {
namespace {

using namespace std::string_view_literals;

constexpr std::string_view nut_signature = "nut/multimedia container\0"sv;
constexpr std::string_view main_mark = "NM\x7A\x56\x1F\x5F\x04\xAD";
constexpr std::string_view stream_mark = "NS\x11\x40\x5B\xF2\xF9\xDB";
constexpr std::string_view sync_mark = "NK\xE4\xAD\xEE\xCA\x45\x69";
constexpr std::string_view info_mark = "NI\xAB\x68\xB5\x96\xBA\x78";
constexpr std::size_t checksum_bytes = 4;
constexpr std::uint64_t most_small_bytes = 4096;

enum NutFlag : std::uint64_t {
  is_key = 1,
  has_ticks = 8,
  has_stream = 16,
  has_size = 32,
  has_checksum = 64,
  has_reserved = 128,
  has_start_index = 1024,
  has_match_time = 2048,
  has_more_flags = 4096,
};

std::string nut_numbers(std::initializer_list<std::uint64_t> numbers) {
  std::string bytes;
  for (const std::uint64_t number : numbers) {
    for (int shift = (static_cast<int>(std::bit_width(number | 1)) - 1) / 7 * 7; shift >= 0; shift -= 7)
      bytes += static_cast<char>((number >> shift & 127) | (shift > 0 ? 128 : 0));
  }
  return bytes;
}

std::string nut_text(std::string_view text) { return nut_numbers({text.size()}) + std::string(text); }

/// zlib's CRC has the same polynomial, but its bits the other way round.
std::string with_checksum(std::string bytes) {
  std::uint32_t sum = 0;
  for (const char byte : bytes) {
    sum ^= std::uint32_t{static_cast<std::uint8_t>(byte)} << 24;
    for (int bit = 0; bit < 8; ++bit) sum = sum << 1 ^ (sum >> 31) * 0x04C11DB7;
  }
  append_bytes(bytes, {sum}, std::endian::big);
  return bytes;
}

std::string nut_packet(std::string_view mark, const std::string& contents) {
  return std::string(mark) + nut_text(with_checksum(contents));
}

template <class NextByte>
std::uint64_t nut_number_from(const NextByte& next_byte) {
  std::uint64_t number = 0;
  for (std::uint8_t byte = 128; byte >= 128;) {
    byte = next_byte();
    number = number << 7 | (byte & 127);
  }
  return number;
}

struct NutFields : ByteReader {
  explicit NutFields(std::string_view contents) : ByteReader(contents, "ffmpeg's stream") {}

  std::uint64_t number() {
    return nut_number_from([&] { return u8(); });
  }
  std::int64_t small_number() { return static_cast<std::int64_t>(number() & 0x7FFFFFFF); }
  /// In two's complement.
  std::uint64_t signed_number() {
    const std::uint64_t folded = number() + 1;
    return folded % 2 == 1 ? 0 - folded / 2 : folded / 2;
  }
  std::string_view text() { return take(number()); }
};

/// Changes `code` to the first of the next run, and returns the run's length.
std::uint64_t read_frame_codes(NutFields& fields, NutReader::FrameCode& code) {
  code.flags = fields.number();
  const std::uint64_t given = fields.number();
  if (given > 0) code.ticks_step = fields.signed_number();
  if (given > 1) code.size_unit = fields.number();
  if (given > 2) fields.number();
  code.size_rest = given > 3 ? fields.number() : 0;
  code.reserved = given > 4 ? fields.number() : 0;
  const std::uint64_t count = given > 5 ? fields.number() : code.size_unit - code.size_rest;
  if (given > 6) fields.number();
  if (given > 7) code.start_index = fields.number();
  for (std::uint64_t i = 8; i < given; ++i) fields.number();
  return count;
}

}  // namespace

std::string nut_header(const NutStream& stream, std::string_view fourcc, Ratio frames_per_second) {
  const auto [numerator, denominator] = stream.tick_seconds;
  const std::int64_t common = std::gcd(numerator, denominator);
  const auto whole = [](std::int64_t number) { return static_cast<std::uint64_t>(number); };
  // Version 3, one stream and one time base. Every frame code says that the time and the size follow.
  const std::string main =
      nut_numbers({3, 1, 65536, 1, whole(numerator / common), whole(denominator / common)}) +
      nut_numbers({is_key | has_ticks | has_size | has_checksum, 6, 0, 1, 0, 0, 0, 255, 0});
  const std::string video = nut_numbers({0, 0}) + nut_text(fourcc) + nut_numbers({0, 0, 1, 0, 0, 0}) +
                            nut_numbers({whole(stream.extent.width), whole(stream.extent.height), 0, 0, 0});
  const std::string rate =
      nut_numbers({1, 0, 0, 0, 1}) + nut_text("r_frame_rate") + nut_numbers({2}) +
      nut_text(fmt::format("{}/{}", frames_per_second.numerator, frames_per_second.denominator));
  return std::string(nut_signature) + nut_packet(main_mark, main) + nut_packet(stream_mark, video) +
         nut_packet(info_mark, rate);
}

std::string nut_frame_header(std::int64_t ticks, std::size_t bytes) {
  const auto time = static_cast<std::uint64_t>(ticks);
  return nut_packet(sync_mark, nut_numbers({time, 0})) + with_checksum(nut_numbers({0, time + 1, bytes}));
}

void NutReader::read(std::span<char> into) {
  into = into.subspan(std::exchange(left_out_, "").copy(into.data(), into.size()));
  if (input_(into) != into.size()) fail("ffmpeg's stream breaks off");
}

std::string NutReader::take(std::uint64_t count) {
  constexpr std::uint64_t most_bytes = 64 << 20;
  if (count > most_bytes) fail("ffmpeg's stream is damaged");
  std::string bytes(count, 0);
  read(bytes);
  return bytes;
}

std::uint64_t NutReader::number() {
  return nut_number_from([&] { return static_cast<std::uint8_t>(take(1)[0]); });
}

void NutReader::read_main_header(std::string_view contents) {
  NutFields fields(contents);
  if (fields.number() != 3 || fields.number() != 1) fields.refuse("it is not one stream of version 3");
  fields.number();
  if (fields.number() != 1) fields.refuse("it has not one time base");
  stream_.tick_seconds = {fields.small_number(), fields.small_number()};
  if (!(stream_.tick_seconds.numerator > 0 && stream_.tick_seconds.denominator > 0))
    fields.refuse("its time base is 0");

  codes_.clear();
  for (FrameCode code{.size_unit = 1}; codes_.size() < 256;) {
    const std::uint64_t count = read_frame_codes(fields, code);
    for (std::uint64_t i = 0; i < count && codes_.size() < 256; ++i, ++code.size_rest) {
      if (codes_.size() == 'N') codes_.emplace_back();  // It starts a packet.
      codes_.push_back(code);
    }
  }
  for (std::uint64_t left = fields.at_end() ? 0 : fields.number(); left > 0; --left)
    common_starts_.emplace_back(fields.text());
}

void NutReader::read_packet() {
  const std::string mark = "N" + take(main_mark.size() - 1);
  const std::uint64_t size = number();
  if (size > most_small_bytes) take(checksum_bytes);
  const std::string contents = take(size - checksum_bytes);
  take(checksum_bytes);
  if (mark == main_mark) read_main_header(contents);
  NutFields fields(contents);
  if (mark == sync_mark) ticks_ = fields.number();
  if (mark != stream_mark) return;
  fields.number();
  fields.number();
  fields.text();
  fields.number();
  low_tick_bits_ = static_cast<int>(fields.number() % 32);
  for (int unused = 0; unused < 3; ++unused) fields.number();
  fields.text();
  const std::array sides{fields.small_number(), fields.small_number()};
  stream_.extent = checked_extent(sides[0], sides[1]);
  const Ratio aspect{fields.small_number(), fields.small_number()};
  if (aspect.numerator > 0 && aspect.denominator > 0) stream_.pixel_aspect = aspect.value();
}

NutReader::Frame NutReader::read_frame_header(const FrameCode& code) {
  const std::uint64_t flags = code.flags ^ ((code.flags & has_more_flags) != 0 ? number() : 0);
  const auto field = [&](NutFlag flag, std::uint64_t otherwise) {
    return (flags & flag) != 0 ? number() : otherwise;
  };
  field(has_stream, 0);
  if ((flags & has_ticks) != 0) {
    const std::uint64_t mask = (std::uint64_t{1} << low_tick_bits_) - 1;
    const std::uint64_t coded = number();
    const std::uint64_t lowest = ticks_ - mask / 2;
    ticks_ = coded > mask ? coded - mask - 1 : ((coded - lowest) & mask) + lowest;
  } else {
    ticks_ += code.ticks_step;
  }
  const std::uint64_t size = field(has_size, 0) * code.size_unit + code.size_rest;
  field(has_match_time, 0);
  const std::uint64_t start_index = field(has_start_index, code.start_index);
  for (std::uint64_t left = field(has_reserved, code.reserved); left > 0; --left) number();
  if ((flags & has_checksum) != 0) take(checksum_bytes);
  if (start_index >= common_starts_.size()) fail("ffmpeg's stream is damaged");
  if (size <= most_small_bytes) left_out_ = common_starts_[start_index];
  return {static_cast<std::int64_t>(ticks_), size};
}

std::optional<NutReader::Frame> NutReader::next() {
  for (char first = 0; input_({&first, 1}) == 1;) {
    if (first == 'N') {
      read_packet();
    } else if (!codes_.empty()) {
      return read_frame_header(codes_[static_cast<std::uint8_t>(first)]);
    } else if (first + take(nut_signature.size() - 1) != nut_signature) {
      fail("ffmpeg's stream is not NUT");
    }
  }
  return std::nullopt;
}

}  // namespace tonemill
