#include "formats/fromsoft/tpf.h"

#include "formats/byte_reader.h"
#include "formats/dds.h"

namespace tonemill {

std::vector<Texture> parse_tpf(std::string_view bytes) {
  constexpr std::uint64_t max_textures = 65536;
  ByteReader header(bytes, "the TPF header");
  if (header.take(4) != tpf_signature) fail("this is not a TPF texture package");
  header.take(4);  // The data's size, which repacked files get wrong by their padding.
  const std::uint64_t count = header.u32();
  if (const int platform = header.u8(); platform != 0)
    fail("unsupported TPF: platform {} is not the PC", platform);
  header.take(1);
  const bool has_utf16_names = header.u8() == 1;
  header.take(1);
  if (count > max_textures)
    header.refuse(fmt::format("counts {} textures, past the limit of {}", count, max_textures));

  std::vector<Texture> textures;
  for (std::uint64_t position = header.position(); textures.size() < count;) {
    const std::string what = fmt::format("texture {}'s ", textures.size());
    ByteReader record = header.at(position, what + "record");
    const std::uint64_t offset = record.u32();
    const std::uint64_t size = record.u32();
    record.take(3);  // The DDS header says the same, and is the one to trust.
    const int flags = record.u8();
    const std::string name = header.at(record.u32(), what + "name").terminated_text(has_utf16_names);
    if (record.u32() == 1) {
      record.take(4);
      record.take(record.u32());
    }
    textures.push_back({name, header.at(offset, what + "data").take(size), flags == 2 || flags == 3});
    position = record.position();
  }
  return textures;
}

Image Texture::strip() const {
  return Origin{name}.blame([&] {
    if (is_compressed) fail("unsupported: the texture is compressed inside its package");
    Image pixels = parse_dds(dds).pixels;
    check_strip_extent(pixels.extent);
    return pixels;
  });
}

Names names_of(const std::vector<Texture>& textures) {
  Names names;
  for (const Texture& texture : textures) names.push_back(texture.name);
  return names;
}

std::optional<int> lut_id_of(std::string_view name) {
  constexpr std::string_view mark = "cgrading";
  const std::size_t at = lower_case(name).rfind(mark);
  if (at == std::string::npos) return std::nullopt;
  const std::string_view digits = name.substr(at + mark.size());
  if (digits.empty() || digits.size() > 6 || digits.find_first_not_of("0123456789") != std::string_view::npos)
    return std::nullopt;
  return std::stoi(std::string(digits));
}

std::size_t find_strip(const Names& names, int lut_id, const std::string& map) {
  for (const std::string& prefix : {lower_case(map), lower_case(map.substr(0, 3)), std::string()}) {
    Names found;
    std::ranges::copy_if(names, std::back_inserter(found), [&](const std::string& name) {
      return lut_id_of(name) == lut_id && lower_case(name).starts_with(prefix);
    });
    if (found.size() > 1 && map.empty())
      fail("LUT {} could be any of {}; say which with the key 'map'", lut_id, join(found));
    if (!found.empty()) return std::ranges::find(names, found[0]) - names.begin();
  }
  Names strips;
  std::ranges::copy_if(names, std::back_inserter(strips),
                       [](const std::string& name) { return lut_id_of(name).has_value(); });
  fail("there is no strip for LUT {}; the package has {}", lut_id,
       strips.empty() ? "no grading strips" : join(strips));
}

void check_strip_extent(Extent extent) {
  if (extent != strip_extent) fail("a grading strip is 16 x 256, not {} x {}", extent.width, extent.height);
}

}  // namespace tonemill
