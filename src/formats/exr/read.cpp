#include <OpenEXR/ImfChannelList.h>
#include <OpenEXR/ImfDoubleAttribute.h>
#include <OpenEXR/ImfHeader.h>
#include <OpenEXR/ImfIntAttribute.h>
#include <OpenEXR/ImfMultiPartInputFile.h>
#include <OpenEXR/ImfPartType.h>
#include <OpenEXR/ImfStandardAttributes.h>
#include <OpenEXR/ImfStdIO.h>
#include <OpenEXR/ImfVersion.h>
#include <OpenEXR/ImfXdr.h>

#include <climits>
#include <map>
#include <mutex>

#include "core/fail.h"
#include "formats/exr/colour.h"
#include "formats/exr/exr.h"
#include "formats/exr/origin.h"
#include "formats/exr/pixels.h"

namespace tonemill {
namespace {

constexpr std::size_t max_exr_channels = 16384;

Extent extent_of(const Imath::Box2i& window) {
  return checked_extent(std::int64_t{window.max.x} - window.min.x + 1,
                        std::int64_t{window.max.y} - window.min.y + 1);
}

/// OpenEXR 3.1 fills as much memory as an attribute claims before it reads any. This takes its steps, with a
/// check first.
void check_attribute_sizes(Imf::IStream& stream, int version, std::uint64_t file_bytes) {
  const auto read_name = [&] {
    std::array<char, Imf::Name::SIZE + 1> name{};
    Imf::Xdr::read<Imf::StreamIO>(stream, Imf::Name::MAX_LENGTH, name.data());
    return std::string(name.data());
  };
  for (std::string name = read_name(); !name.empty();) {
    const std::string type = read_name();
    unsigned size = 0;
    Imf::Xdr::read<Imf::StreamIO>(stream, size);
    if (size > std::min<std::uint64_t>(file_bytes - stream.tellg(), INT_MAX))
      fail("the file is truncated or damaged: its attribute '{}' needs {} bytes", excerpt(name), size);
    if (Imf::Attribute::knownType(type.c_str())) {
      std::unique_ptr<Imf::Attribute>(Imf::Attribute::newAttribute(type.c_str()))
          ->readValueFrom(stream, static_cast<int>(size), version);
    } else {
      stream.seekg(stream.tellg() + size);
    }
    name = read_name();
    if (name.empty() && Imf::isMultiPart(version)) name = read_name();  // The next part's.
  }
}

/// Opening a file sizes tables by its header, and says little about a codec that it lacks, so look first.
Imf::Header checked_first_header(const Path& path) {
  Imf::StdIFStream stream(path.string().c_str());
  stream.seekg(exr_signature.size());
  int version = 0;
  Imf::Xdr::read<Imf::StreamIO>(stream, version);
  Imf::Header header;  // Making one also registers the attributes' types.
  const std::uint64_t start = stream.tellg();
  check_attribute_sizes(stream, version, file_size(path));
  stream.seekg(start);
  header.readFrom(stream, version);
  extent_of(header.dataWindow());
  if (header.compression() >= Imf::NUM_COMPRESSION_METHODS) {
    fail("unsupported compression: this build's OpenEXR {} lacks the codec (HTJ2K needs 3.4)",
         OPENEXR_VERSION_STRING);
  }
  static std::once_flag limited;  // For the other parts. The library keeps these in plain globals.
  std::call_once(limited, [] {
    Imf::Header::setMaxImageSize(max_image_side, max_image_side);
    Imf::Header::setMaxTileSize(max_image_side, max_image_side);
  });
  return header;
}

std::vector<ExrPart> parts_of(const Imf::MultiPartInputFile& file) {
  std::vector<ExrPart> parts;
  std::size_t channel_count = 0;
  for (int index = 0; index < file.parts(); ++index) {
    const Imf::Header& header = file.header(index);
    ExrPart& part = parts.emplace_back();
    if (header.hasName()) part.name = header.name();
    if (header.hasView()) part.view = header.view();
    if (Imf::hasMultiView(header)) part.views = Imf::multiView(header);
    for (auto channel = header.channels().begin(); channel != header.channels().end(); ++channel) {
      if (++channel_count > max_exr_channels)
        fail("the file is past the limit of {} channels", max_exr_channels);
      part.channels.emplace_back(channel.name());
    }
  }
  return parts;
}

std::string text_attribute(const Imf::Header& header, const char* name) {
  const auto* attribute = header.findTypedAttribute<Imf::StringAttribute>(name);
  return attribute != nullptr ? attribute->value() : "";
}

bool wraps_around(const Imf::Header& header) {
  return (Imf::hasEnvmap(header) && Imf::envmap(header) == Imf::ENVMAP_LATLONG) ||
         text_attribute(header, "wrapmodes").starts_with("periodic");
}

void read_time(const Imf::Header& header, ImageFile& image) {
  if (Imf::hasFramesPerSecond(header)) {
    const double rate = Imf::framesPerSecond(header);
    if (rate >= lowest_frames_per_second && rate <= highest_frames_per_second) image.frames_per_second = rate;
  }
  if (!Imf::hasTimeCode(header)) return;
  const Imf::TimeCode& code = Imf::timeCode(header);
  image.timecode = fmt::format("{:02}:{:02}:{:02}{}{:02}", code.hours(), code.minutes(), code.seconds(),
                               code.dropFrame() ? ';' : ':', code.frame());
}

template <class Attribute>
bool append_as_text(const Imf::Attribute& attribute, std::string& text) {
  const auto* typed = dynamic_cast<const Attribute*>(&attribute);
  if (typed == nullptr) return false;
  if constexpr (std::is_same_v<Attribute, Imf::V3fAttribute>) {
    text = fmt::format("{} {} {}", typed->value().x, typed->value().y, typed->value().z);
  } else {
    text = fmt::format("{}", typed->value());
  }
  return true;
}

std::map<std::string, std::string> corona_attributes(const Imf::Header& header) {
  std::map<std::string, std::string> attributes;
  for (auto each = header.begin(); each != header.end(); ++each) {
    if (!std::string_view(each.name()).starts_with("corona.")) continue;
    const Imf::Attribute& attribute = each.attribute();
    std::string text;
    if (append_as_text<Imf::StringAttribute>(attribute, text) ||
        append_as_text<Imf::IntAttribute>(attribute, text) ||
        append_as_text<Imf::FloatAttribute>(attribute, text) ||
        append_as_text<Imf::DoubleAttribute>(attribute, text) ||
        append_as_text<Imf::V3fAttribute>(attribute, text)) {
      attributes[each.name()] = text;
    }
  }
  return attributes;
}

ImageFile describe(const Path& path, const std::optional<std::string>& layer_name) {
  const Imf::Header first_header = checked_first_header(path);
  const auto parts = open_exr_parts(path);
  const Imf::MultiPartInputFile& file = *parts;
  const std::vector<ExrLayer> layers = find_layers(parts_of(file));
  const ExrLayer layer = choose_layer(layers, layer_name);
  const Imf::Header& header = file.header(layer.part);
  extent_of(header.dataWindow());

  if (!file.partComplete(layer.part)) fail("the file is unfinished or truncated: scan lines are missing");

  ImageFile image{.format = "OpenEXR",
                  .layers = names_of(layers),
                  .layer = layer.name,
                  .channels = layer.channels,
                  .alpha = layer.alpha.empty() ? Alpha::none : Alpha::premultiplied,
                  .pixel_aspect = header.pixelAspectRatio(),
                  .wraps = wraps_around(header) || wraps_around(first_header),
                  .stored = exr_pixels(path, header, layer),
                  .display = extent_of(header.displayWindow()),
                  .data_x = std::int64_t{header.dataWindow().min.x} - header.displayWindow().min.x,
                  .data_y = std::int64_t{header.dataWindow().min.y} - header.displayWindow().min.y};
  image.attributes = corona_attributes(first_header);
  std::erase(image.channels, "");
  read_exr_signal(header, first_header, image);
  const auto origin = std::make_shared<ExrOrigin>(ExrOrigin{path, header, layer});
  for (auto each = first_header.begin(); each != first_header.end(); ++each) {
    if (header.find(each.name()) == header.end()) origin->header.insert(each.name(), each.attribute());
  }
  image.metadata = exr_metadata(origin);
  read_time(first_header, image);
  return image;
}

}  // namespace

std::map<std::string, std::string> read_corona_attributes(const Path& path) {
  try {
    return corona_attributes(checked_first_header(path));
  } catch (...) {
    rethrow_exr_failure();
  }
}

ImageFile open_exr(const Path& path, const std::optional<std::string>& layer) {
  try {
    return describe(path, layer);
  } catch (...) {
    rethrow_exr_failure();
  }
}

}  // namespace tonemill
