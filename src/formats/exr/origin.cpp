#include "formats/exr/origin.h"

#include <OpenEXR/ImfStandardAttributes.h>

#include <algorithm>

#include "formats/exr/colour.h"

namespace tonemill {
namespace {

/// As OpenImageIO pairs them.
constexpr std::array<std::pair<const char*, Exif::Tag>, 3> exr_texts{
    {{"owner", Exif::copyright}, {"Artist", Exif::artist}, {"comments", Exif::description}}};

void place_windows(const OutputImage& image, const Imf::Header& source, Imf::Header& header) {
  const auto [x, y] = *image.encoding.place;
  const Imath::V2i corner = source.displayWindow().min + Imath::V2i(static_cast<int>(x), static_cast<int>(y));
  header.displayWindow() = source.displayWindow();
  header.dataWindow() = {corner, corner + Imath::V2i(image.extent.width - 1, image.extent.height - 1)};
  header.screenWindowCenter() = source.screenWindowCenter();
  header.screenWindowWidth() = source.screenWindowWidth();
}

}  // namespace

Metadata exr_metadata(const std::shared_ptr<const ExrOrigin>& origin) {
  const auto text = [&](const char* name) {
    const auto* attribute = origin->header.findTypedAttribute<Imf::StringAttribute>(name);
    return attribute != nullptr ? attribute->value() : "";
  };
  Metadata metadata{.exr = origin};
  for (const auto& [name, tag] : exr_texts) metadata.add(tag, text(name));
  metadata.add(Exif::copyright, text("Copyright"));
  for (const char* name : {"capDate", "Date"}) metadata.add_date(text(name));
  const auto* density = origin->header.findTypedAttribute<Imf::FloatAttribute>("xDensity");
  if (density != nullptr && density->value() > 1 && density->value() < 65536)
    metadata.pixels_per_inch = density->value();
  return metadata;
}

bool is_carried_over(const std::string& attribute, const OutputImage& image) {
  constexpr std::string_view layout =
      "channels compression dataWindow displayWindow lineOrder pixelAspectRatio screenWindowCenter "
      "screenWindowWidth tiles "
      "type name chunkCount version view multiView preview dwaCompressionLevel deepImageState "
      "maxSamplesPerPixel";
  const std::string plain = lower_case(attribute);
  const auto holds_any = [&](std::string_view pieces) {
    return std::ranges::any_of(
        words(pieces), [&](std::string_view piece) { return plain.find(piece) != std::string::npos; });
  };
  // Corona's would have the picture tone-mapped again.
  if (std::ranges::count(words(layout), attribute) > 0 || is_exr_colour_attribute(attribute) ||
      holds_any("corona. oiio:"))
    return false;
  if (holds_any("longitude latitude altitude gps")) return image.metadata.keeps_location;
  if (holds_any("cryptomatte idmanifest blendermultichannel")) return image.encoding.keeps_layers;
  return !holds_any("envmap wrapmodes") || image.wraps;
}

Imf::Header exr_header_for(const OutputImage& image) {
  Imf::Header header(image.extent.width, image.extent.height, static_cast<float>(image.pixel_aspect));
  const Metadata& metadata = image.metadata;
  if (image.wraps) Imf::addWrapmodes(header, "periodic,clamp");
  if (const std::string date = metadata.exif.date(); !date.empty()) Imf::addCapDate(header, date);
  for (const auto& [name, tag] : exr_texts) {
    if (metadata.exif.main.contains(tag))
      header.insert(name, Imf::StringAttribute(metadata.exif.main.text(tag)));
  }
  if (metadata.exr) {
    const Imf::Header& source = metadata.exr->header;
    for (auto each = source.begin(); each != source.end(); ++each) {
      if (!is_carried_over(each.name(), image)) continue;
      header.erase(each.name());
      header.insert(each.name(), each.attribute());
    }
    if (image.encoding.place) place_windows(image, source, header);
  }
  header.erase("xDensity");
  if (metadata.pixels_per_inch) Imf::addXDensity(header, static_cast<float>(*metadata.pixels_per_inch));
  write_exr_signal(image.signal, header);
  return header;
}

}  // namespace tonemill
