#include "formats/deflate.h"

#include <isa-l/igzip_lib.h>
#include <libdeflate.h>
#include <zlib.h>

#include <limits>

#include "core/fail.h"
#include "formats/huffman.h"

namespace tonemill {
namespace {

/// ISA-L 2.31's AVX-512 code overwrites registers that Windows has every function keep, so this keeps them.
[[gnu::noinline]] int deflate_with_isal(isal_zstream& stream) {
  const int status = isal_deflate_stateless(&stream);
#if defined(_WIN32) && defined(__x86_64__)
  asm volatile("" ::: "xmm6", "xmm7", "xmm8", "xmm9", "xmm10", "xmm11", "xmm12", "xmm13", "xmm14", "xmm15");
#endif
  return status;
}

}  // namespace

Buffer deflate_fast(ConstBytes bytes, Deflated form) {
  if (form != Deflated::zlib_stream) {
    if (const std::optional<Buffer> piece = deflate_noise(bytes, form == Deflated::last_piece)) return *piece;
  }
  Buffer out(bytes.size() + bytes.size() / 16 + 1024);
  if (out.bytes.size() > std::numeric_limits<std::uint32_t>::max())
    fail("a band of rows is too large to deflate");
  const Buffer scratch(ISAL_DEF_LVL1_DEFAULT);
  isal_zstream stream;
  isal_deflate_stateless_init(&stream);
  stream.level = 1;
  stream.level_buf = scratch.bytes.data();
  stream.level_buf_size = scratch.bytes.size();
  stream.next_in = const_cast<std::uint8_t*>(bytes.data());
  stream.avail_in = bytes.size();
  stream.next_out = out.bytes.data();
  stream.avail_out = out.bytes.size();
  stream.gzip_flag = form == Deflated::zlib_stream ? IGZIP_ZLIB : IGZIP_DEFLATE;
  stream.flush = form == Deflated::piece ? FULL_FLUSH : NO_FLUSH;
  stream.end_of_stream = form == Deflated::piece ? 0 : 1;
  if (const int status = deflate_with_isal(stream); status != COMP_OK) {
    fail("ISA-L could not deflate: status {}", status);
  }
  out.bytes = out.bytes.first(stream.total_out);
  return out;
}

std::string zlib_compress(std::string_view bytes, int level) {
  uLongf size = compressBound(bytes.size());
  Buffer out(size);
  if (compress2(out.bytes.data(), &size, reinterpret_cast<const Bytef*>(bytes.data()), bytes.size(), level) !=
      Z_OK)
    throw std::bad_alloc();
  return std::string(out.text().substr(0, size));
}

bool inflate_exactly(std::string_view compressed, Bytes into) {
  const std::unique_ptr<libdeflate_decompressor, decltype(&libdeflate_free_decompressor)> inflater(
      libdeflate_alloc_decompressor(), libdeflate_free_decompressor);
  if (!inflater) throw std::bad_alloc();
  return libdeflate_zlib_decompress(inflater.get(), compressed.data(), compressed.size(), into.data(),
                                    into.size(), nullptr) == LIBDEFLATE_SUCCESS;
}

}  // namespace tonemill
