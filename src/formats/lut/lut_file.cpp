#include "formats/lut/lut_file.h"

#include <algorithm>

#include "core/fail.h"
#include "formats/dds.h"
#include "formats/lut/captures.h"
#include "formats/lut/cube.h"
#include "formats/lut/image_layout.h"
#include "formats/lut/ocio.h"

namespace tonemill {
namespace {

constexpr std::size_t max_lut_file_mib = 1024;
constexpr float max_lut_value = 1e15F;

Lut lut_of_volume(const Dds& dds) {
  const int size = dds.depth;
  if (dds.pixels.extent != Extent{size, size * size}) {
    fail("a LUT's volume must be a cube, not {} x {} x {}", dds.pixels.extent.width,
         dds.pixels.extent.height / size, size);
  }
  Lut lut = lut_of_image(dds.pixels, "fromsoft", 0);  // Slices one below another, as the games' strips are.
  if (size == 32 && dds.format == "R10G10B10A2_UNORM") {
    lut.usual_settings = {"space=pq", "output=linear",
                          "interpolation=trilinear"};  // Xbox's SetHDRToneMapper.
  } else if (size == 48 && dds.holds_floats) {
    lut.usual_settings = {"space=reinhard", "output=linear", "interpolation=trilinear"};  // Tony McMapface.
  }
  return lut;
}

Lut parse_by_content(const Path& path, const std::string& layout, int index) {
  const std::string bytes = read_file(path, max_lut_file_mib);
  if (bytes.starts_with(dds_signature)) {
    const Dds dds = parse_dds(bytes);
    return dds.depth > 1 ? lut_of_volume(dds) : lut_of_image(dds.pixels, layout, index);
  }
  if (holds_captures(bytes)) return parse_captured_table(bytes, index);
  const std::string start = lower_case(bytes.substr(0, 1 << 16));
  const bool is_cube =
      start.find("lut_3d_size") != std::string::npos || start.find("lut_1d_size") != std::string::npos;
  if (is_cube || lower_case(path.extension().string()) == ".cube") return parse_cube(bytes);
  if (trim(as_utf8(bytes)).empty()) fail("the file is empty");
  Lut lut = read_lut_with_ocio(path);
  lut.usual_settings = settings_in_comment(start);
  return lut;
}

void check_values(const Lut& lut) {
  const auto check = [](const SharedTable& table) {
    const auto bad =
        std::ranges::find_if(table->values, [](float value) { return !(std::abs(value) <= max_lut_value); });
    if (bad != table->values.end())
      fail("entry {} of the table is not a usable number: {}",
           (bad - table->values.begin()) / table->channel_count, *bad);
  };
  for (const Lut::Operation& operation : lut.operations) {
    if (const auto* cube = std::get_if<Lut::Cube>(&operation)) check(cube->table);
    if (const auto* curves = std::get_if<Lut::Curves>(&operation))
      std::ranges::for_each(curves->channels, check);
    const auto* affine = std::get_if<Lut::Affine>(&operation);
    if (affine != nullptr &&
        !std::ranges::all_of(affine->rows, [](double value) { return std::abs(value) <= max_lut_value; })) {
      fail("a matrix or a domain holds a number that is not usable");
    }
  }
}

}  // namespace

Lut read_lut(const Path& path, const std::string& layout, int index) {
  const Origin origin{path.string()};
  const std::string format = image_format_of_content(path).value_or("");
  std::optional<Image> image;
  if (std::ranges::count(words("PNG,OpenEXR,TIFF,JPEG,JPEG XL,WebP,AVIF,PFM", ","), format) > 0)
    image = open_image(path).picture()->read_all();
  return origin.blame([&] {
    Lut lut = image ? lut_of_image(*image, layout, index) : parse_by_content(path, layout, index);
    check_values(lut);
    return lut;
  });
}

}  // namespace tonemill
