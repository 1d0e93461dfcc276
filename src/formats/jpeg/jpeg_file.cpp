#include "formats/jpeg/jpeg_file.h"

#include <algorithm>
#include <cmath>
#include <span>

#include "core/parallel.h"
#include "core/samples.h"
#include "formats/byte_reader.h"
#include "formats/jpeg/codec.h"
#include "formats/metadata/gain_map_metadata.h"

namespace tonemill {
namespace {

using jpeg::exif_segment;
using jpeg::xmp_segment;

constexpr jpeg::SegmentKind iso_segment{2, {"urn:iso:std:iso:ts:21496:-1\0", 28}};
/// CIPA DC-007's index of the pictures in a file. Its offsets count from the end of its mark.
constexpr jpeg::SegmentKind index_segment{2, {"MPF\0", 4}};
constexpr std::uint16_t index_entries_tag = 0xB002;
constexpr std::size_t index_entry_bytes = 16;
constexpr int usual_quality = 95;

std::size_t place_of_index(std::string_view file, std::string_view index) {
  return file.find(std::string(index_segment.mark).append(index)) + index_segment.mark.size();
}

/// Those after the first. An editor that drops them often leaves the index behind, so what is not there is no
/// error.
std::vector<std::string_view> other_pictures(std::string_view file, const jpeg::Header& header) {
  constexpr std::size_t most_pictures = 8;
  const std::string_view index = header.data_of(index_segment);
  const TiffReader reader(index);
  TiffDirectory directory = Exif::read(reader).main;
  const std::string& entries = directory[index_entries_tag].bytes;
  std::vector<std::string_view> pictures;
  for (std::size_t i = 1; i < std::min(entries.size() / index_entry_bytes, most_pictures); ++i) {
    ByteReader entry =
        ByteReader(entries, "", reader.order).at(i * index_entry_bytes + 8, "the index of pictures");
    const std::string_view rest =
        file.substr(std::min<std::uint64_t>(place_of_index(file, index) + entry.u32(), file.size()));
    if (rest.starts_with("\xFF\xD8")) pictures.push_back(rest);
  }
  return pictures;
}

void read_gain_map(std::string_view bytes, const jpeg::Header& header, ImageFile& file) {
  for (const std::string_view picture : other_pictures(bytes, header)) {
    const jpeg::Header own = jpeg::read_header(picture);
    const std::string_view iso = own.data_of(iso_segment);
    file.gain_map = iso.size() > 4 ? gain_map_of_iso(iso)
                                   : gain_map_of_xmp(Xmp(own.data_of(xmp_segment)), file.metadata.exif);
    if (!file.gain_map) continue;
    file.gain_map->pixels =
        image_file_of("", file.metadata.exif.orientation().upright(jpeg::decode(picture)), {}).stored;
    return;
  }
  if (!header.data_of(iso_segment).empty() || file.metadata.xmp.find("hdrgm:Version") != std::string::npos)
    file.notes.push_back(
        {Note::Kind::advice, {"it says that it has a gain map, but that is missing, so the picture is SDR"}});
}

std::vector<jpeg::Segment> metadata_segments(const OutputImage& image, const std::string& xmp) {
  return {{exif_segment, image.exif_bytes()}, {xmp_segment, xmp}};
}

std::string index_of_two(std::size_t base_bytes, std::size_t map_bytes, std::size_t map_offset) {
  constexpr std::uint32_t primary_picture = 0x030000;
  const auto word = [](std::size_t number) { return static_cast<std::uint32_t>(number); };
  std::string entries;
  append_bytes(entries,
               {primary_picture, word(base_bytes), 0U, 0U, 0U, word(map_bytes), word(map_offset), 0U});
  TiffDirectory directory;
  directory[0xB000] = TiffField::of_bytes("0100");
  directory[0xB001] = TiffField::of_long(2);
  directory[index_entries_tag] = TiffField::of_bytes(entries);
  return tiff_header(8) + directory.bytes_at(8);
}

/// From the lowest gain to the highest, with the commonest on a code, so that the mid-tones are not all a
/// little off.
std::pair<double, double> range_of_gains(const Image& stops) {
  constexpr int stride = 3;
  std::vector<float> samples;
  for (int y = 0; y < stops.extent.height; y += stride) {
    for (int x = 0; x < stops.extent.width; x += 4 * stride)
      samples.push_back(*stops.channels[1].at<float>(x, y));
  }
  const auto middle = samples.begin() + std::ssize(samples) / 2;
  std::ranges::nth_element(samples, middle);
  float lowest = 0;  // Android refuses a range that does not hold zero.
  float highest = 0.01F;
  for (int row = 0; row < 3 * stops.extent.height; ++row) {
    const float* first = stops.channels[row % 3].at<float>(0, row / 3);
    for (const float gain : std::span(first, stops.extent.width)) {
      lowest = std::min(lowest, gain);
      highest = std::max(highest, gain);
    }
  }
  const double step = (highest - lowest) / 254;
  const double start = *middle - step * std::ceil((*middle - lowest) / step);
  return {start, start + 255 * step};
}

}  // namespace

ImageFile parse_jpeg(std::string_view bytes) {
  const jpeg::Header header = jpeg::read_header(bytes);
  const Exif exif = Exif::parse(header.data_of(exif_segment));
  ImageFile file =
      image_file_of("JPEG", exif.orientation().upright(jpeg::decode(bytes)), {.transfer = Transfer::srgb});
  file.metadata = {exif, std::string(header.data_of(xmp_segment)), header.pixels_per_inch};
  file.pixel_aspect = exif.orientation().swaps_axes ? 1 / header.pixel_aspect : header.pixel_aspect;
  // A part of a sphere has another shape.
  file.wraps = file.display.width == 2 * file.display.height &&
               Xmp(file.metadata.xmp).value("ProjectionType") == "equirectangular";
  if (!header.profile.empty()) {
    file.tag_with_profile(header.profile);
  } else if (exif.says_adobe_rgb()) {
    file.tag(
        [] { return Signal{.primaries = adobe_rgb, .transfer = Transfer::gamma, .gamma = adobe_rgb_gamma}; });
  }
  read_gain_map(bytes, header, file);
  return file;
}

void write_jpeg(AtomicFile& file, const OutputImage& image) {
  if (image.signal.is_absolute())
    fail("a JPEG holds HDR only as a gain map, which needs a look; write a PNG or an AVIF");
  file.write(jpeg::encode(image, image.encoding.quality.value_or(usual_quality),
                          metadata_segments(image, image.metadata.xmp), image.icc_profile()));
}

EncodedGainMap EncodedGainMap::of(const OutputImage& stops, double headroom_stops) {
  const Image gains = Image::planar(stops.extent, 3);
  for_each_band(stops.extent.height, stops.band_rows,
                [&](int y, int count) { stops.render(y, gains.rows(y, count)); });
  const std::pair<double, double> range = range_of_gains(gains);
  GainMap map{.hdr_headroom_stops = headroom_stops};
  map.lowest_stops.fill(range.first);
  map.highest_stops.fill(range.second);

  const auto as_codes = [&](int y, const Image& into) {
    const Image band = gains.rows(y, into.extent.height);
    const auto lowest = static_cast<float>(range.first);
    const auto scale = static_cast<float>(1 / (range.second - range.first));
    for (int row = 0; row < 3 * band.extent.height; ++row) {
      for (float& gain : std::span(band.channels[row % 3].at<float>(0, row / 3), band.extent.width))
        gain = (gain - lowest) * scale;
    }
    copy_pixels(band, into);
  };
  constexpr int coarser_by = 5;  // An error in the map shows less than one in the base.
  const int quality = std::max(stops.encoding.quality.value_or(usual_quality) - coarser_by, 1);
  return {jpeg::encode({.extent = stops.extent, .render = as_codes}, quality,
                       {{xmp_segment, gain_map_xmp(map)}, {iso_segment, iso_gain_map_bytes(map)}}, "")};
}

void write_gain_map_jpeg(AtomicFile& file, const OutputImage& base, const EncodedGainMap& map) {
  const std::string description = base_xmp_description(map.jpeg.size());
  std::string xmp = xmp_with(base.metadata.xmp, description);
  if (xmp_segment.mark.size() + xmp.size() > jpeg::max_segment_bytes) xmp = xmp_with("", description);
  std::vector<jpeg::Segment> segments = metadata_segments(base, xmp);
  const std::string blank_index = index_of_two(0, 0, 0);
  segments.push_back({iso_segment, std::string(4, 0)});
  segments.push_back({index_segment, blank_index});
  std::string bytes =
      jpeg::encode(base, base.encoding.quality.value_or(usual_quality), segments, base.icc_profile());
  const std::size_t place = place_of_index(bytes, blank_index);
  file.write(bytes.replace(place, blank_index.size(),
                           index_of_two(bytes.size(), map.jpeg.size(), bytes.size() - place)));
  file.write(map.jpeg);
}

}  // namespace tonemill
