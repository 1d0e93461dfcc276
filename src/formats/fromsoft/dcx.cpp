#include "formats/fromsoft/dcx.h"

#include <zstd.h>

#include "core/text.h"
#include "formats/byte_reader.h"
#include "formats/deflate.h"

namespace tonemill {

std::string unwrap_dcx(std::string bytes) {
  if (!bytes.starts_with(dcx_signature)) return bytes;
  ByteReader header = ByteReader(bytes, "", std::endian::big).at(24, "the DCX header");
  if (!header.take(4).starts_with("DCS")) header.refuse("lacks its DCS block");
  const std::uint64_t decoded_size = header.u32();
  const std::uint64_t payload_size = header.u32();
  if (!header.take(4).starts_with("DCP")) header.refuse("lacks its DCP block");
  const std::string_view codec = header.take(4);
  if (codec == "KRAK") {
    fail(
        "its DCX wrapper is KRAK (Oodle), which needs a proprietary decoder; unwrap it with WitchyBND's "
        "(DCX) action, and give the result");
  }
  if (codec != "DFLT" && codec != "ZSTD") fail("unsupported DCX codec '{}'", excerpt(codec));
  if (decoded_size > max_game_file_mib << 20) {
    fail("the DCX header gives a decoded size of {} bytes, past the limit of {} MiB", decoded_size,
         max_game_file_mib);
  }
  const std::string_view payload = header.at(76, "the DCX payload").take(payload_size);
  const Buffer decoded(decoded_size);
  const bool fits = codec == "DFLT" ? inflate_exactly(payload, decoded.bytes)
                                    : ZSTD_decompress(decoded.bytes.data(), decoded_size, payload.data(),
                                                      payload.size()) == decoded_size;
  if (!fits)
    fail("damaged: the DCX payload does not decode to the {} bytes that its header gives", decoded_size);
  return std::string(decoded.text());
}

std::string wrap_dcx(std::string_view bytes) {
  const std::string payload = zlib_compress(bytes, 9);
  std::string file;
  const auto block = [&](const char* name, std::initializer_list<std::uint32_t> words) {
    file.append(name, 4);
    append_bytes(file, words, std::endian::big);
  };
  block("DCX", {0x11000, 0x18, 0x24, 0x44, 0x4C});
  block("DCS", {static_cast<std::uint32_t>(bytes.size()), static_cast<std::uint32_t>(payload.size())});
  block("DCP", {});
  block("DFLT", {0x20, 9U << 24, 0, 15U << 24, 0, 0x00010100});
  block("DCA", {8});
  return file + payload;
}

std::string wrapped_like(std::string_view like, const std::string& bytes) {
  if (!like.starts_with(dcx_signature)) return bytes;
  std::string payload;
  if (like.substr(40, 4) == "DFLT") {
    payload = zlib_compress(bytes, 9);
  } else {
    payload.resize(ZSTD_compressBound(bytes.size()));
    payload.resize(
        ZSTD_compress(payload.data(), payload.size(), bytes.data(), bytes.size(), ZSTD_CLEVEL_DEFAULT));
  }
  std::string sizes;
  append_bytes(sizes, {static_cast<std::uint32_t>(bytes.size()), static_cast<std::uint32_t>(payload.size())},
               std::endian::big);
  return std::string(like.substr(0, 76)).replace(28, sizes.size(), sizes) + payload;
}

}  // namespace tonemill
