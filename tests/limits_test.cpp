#include <OpenEXR/ImfChannelList.h>
#include <OpenEXR/ImfStdIO.h>
#include <OpenEXR/ImfStringAttribute.h>
#include <OpenEXR/ImfVersion.h>

#include "formats/byte_reader.h"
#include "formats/exr/exr.h"
#include "formats/fromsoft/dcx.h"
#include "sequence_files.h"
#include "support.h"

namespace tonemill::test {
namespace {

/// Each small file claims something past a stated limit. With little memory and processor time, it must be
/// refused for that.
class Limits : public WithFrames {
 protected:
  static void expect_refused_at_once(const std::string& arguments, const std::string& cause) {
#ifdef __has_feature
#if __has_feature(address_sanitizer)
#define TONEMILL_RESERVES_TERABYTES
#endif
#endif
#ifdef TONEMILL_RESERVES_TERABYTES
    const std::string memory_cap;
#else
    const std::string memory_cap = "ulimit -d 262144; ";
#endif
    expect_refusal(
        shell(fmt::format("{}ulimit -t 5; tonemill render --threads 1 -o out.png {}", memory_cap, arguments)),
        1, cause);
  }

  static std::string exr_header(const Imf::Header& header) {
    Imf::StdOSStream stream;
    header.writeTo(stream);
    std::string bytes(exr_signature);
    append_bytes(bytes, {Imf::EXR_VERSION});
    return bytes + stream.str() + std::string(64, 0);
  }
};

TEST_F(Limits, Pixels) {
  Imf::Header header(100000, 100000);
  header.channels().insert("Y", Imf::Channel());
  write_file("a.exr", exr_header(header));
  write_file("a.hdr", "#?RADIANCE\n\n-Y 100000 +X 100000\n");
  write_file("a.pfm", "PF\n200000 1\n-1\n");
  write_image("a.dds", flat_image({2, 2}, {}), {}, 8);
  std::string sides;
  append_bytes(sides, {100000, 100000});
  write_file("a.dds", read_file("a.dds", 1).replace(12, 8, sides));
  write_image("a.jpg", flat_image({2, 2}, {}), {}, 8);
  std::string jpeg = read_file("a.jpg", 1);
  write_file("a.jpg", jpeg.replace(jpeg.rfind("\xFF\xC0") + 5, 4, "\xF0\xF0\xF0\xF0"));
  for (const char* name : {"a.exr", "a.hdr", "a.pfm", "a.dds", "a.jpg"})
    expect_refused_at_once(name, "past the limit of 131072 a side");
  write_flat_exr("small.exr", {1, 1, 1});
  expect_refused_at_once("small.exr --size 100000x100000", "past the limit");
}

TEST_F(Limits, ALegalSizeThatTheFileDoesNotHoldCostsNothing) {
  write_file("a.hdr", "#?RADIANCE\n\n-Y 40000 +X 40000\nabcd");
  write_file("a.pfm", "PF\n40000 40000\n-1\nabcd");
  for (const char* name : {"a.hdr", "a.pfm"}) expect_refused_at_once(name, "truncated");
}

TEST_F(Limits, AnAttributeThatTheFileDoesNotHoldCostsNothing) {
  Imf::Header header(1, 1);
  header.insert("note", Imf::StringAttribute("text"));
  std::string bytes = exr_header(header);
  write_file("a.exr", bytes.replace(bytes.find("text") - 4, 4, "\xF0\xFF\xFF\x7F"));
  expect_refused_at_once("a.exr", "its attribute 'note' needs 2147483632 bytes");
}

TEST_F(Limits, Channels) {
  Imf::Header header(1, 1);
  for (int i = 0; i <= 16384; ++i) header.channels().insert(fmt::format("c{}", i), Imf::Channel());
  write_file("a.exr", exr_header(header));
  expect_refused_at_once("a.exr", "limit of 16384 channels");
}

TEST_F(Limits, LooksAndTables) {
  write_flat_exr("a.exr", {1, 1, 1});
  std::string stages;
  for (int i = 0; i < 100000; ++i) stages += "[[stage]]\ntype = 'gt7'\n";
  write_file("many.toml", stages);
  expect_refused_at_once("a.exr --look many.toml", "at most 256 stages");
  for (const char* name : {"huge.toml", "huge.cube"}) {
    write_file(name, "#");
    resize_file(Path(name), std::uintmax_t{2} << 30);  // Sparse.
  }
  expect_refused_at_once("a.exr --look huge.toml", "limit of 4 MiB");
  expect_refused_at_once("a.exr --stage 'lut file=huge.cube'", "limit of 1024 MiB");
  write_file("a.cube", "LUT_3D_SIZE 257\n");
  expect_refused_at_once("a.exr --stage 'lut file=a.cube'", "from 2 to 256");
}

TEST_F(Limits, InflatedSize) {
  write_flat_exr("a.exr", {1, 1, 1});
  write_file("a.gparam.dcx", wrap_dcx("filt").replace(28, 4, "\x7F\xFF\xFF\xFF"));
  expect_refused_at_once("a.exr --look a.gparam.dcx --game sekiro", "512 MiB");
}

}  // namespace
}  // namespace tonemill::test
