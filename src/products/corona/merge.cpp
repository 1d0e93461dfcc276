#include "products/corona/merge.h"

#include <OpenEXR/ImfChannelList.h>
#include <OpenEXR/ImfFloatAttribute.h>
#include <OpenEXR/ImfFrameBuffer.h>
#include <OpenEXR/ImfHeader.h>
#include <OpenEXR/ImfInputFile.h>
#include <OpenEXR/ImfIntAttribute.h>
#include <OpenEXR/ImfOutputFile.h>
#include <OpenEXR/ImfStringAttribute.h>
#include <OpenEXR/ImfVersion.h>

#include <algorithm>
#include <deque>

#include "core/fail.h"
#include "formats/exr/draft_stream.h"
#include "formats/exr/pixels.h"

namespace tonemill {
namespace {

/// Some rows of every channel, as floats.
struct AllChannels {
  AllChannels(const Imf::Header& header, const Imath::Box2i& rows) {
    for (auto channel = header.channels().begin(); channel != header.channels().end(); ++channel) {
      std::vector<float>& plane = planes[channel.name()];
      plane.resize((rows.size().x + std::size_t{1}) * (rows.size().y + 1));
      buffer.insert(channel.name(), Imf::Slice::Make(Imf::FLOAT, plane.data(), rows));
    }
  }

  std::map<std::string, std::vector<float>> planes;
  Imf::FrameBuffer buffer;
};

Imf::Header merged_header(const Imf::Header& first, const std::vector<Conf::Property>& attributes) {
  Imf::Header header;  // Built afresh, since the library's `erase` leaks.
  for (auto each = first.begin(); each != first.end(); ++each) {
    const std::string name = each.name();
    const bool is_layout = name == "tiles" || name == "type" || name == "chunkCount";
    if (!is_layout && std::ranges::count(attributes, name, &Conf::Property::name) == 0)
      header.insert(name, each.attribute());
  }
  header.lineOrder() = Imf::INCREASING_Y;
  header.compression() = Imf::ZIP_COMPRESSION;
  for (auto channel = header.channels().begin(); channel != header.channels().end(); ++channel)
    channel.channel().type = Imf::FLOAT;
  for (const auto& [type, name, value, place] : attributes) {
    if (type == "Float") {
      header.insert(name, Imf::FloatAttribute(static_cast<float>(*parse_number(value))));
    } else if (type == "Int" || type == "Bool") {
      header.insert(name, Imf::IntAttribute(static_cast<int>(std::clamp(*parse_number(value), -1e9, 1e9))));
    } else {
      header.insert(name, Imf::StringAttribute(value));
    }
  }
  return header;
}

/// Moves the running mean toward one more render. A pixel with no weight in any stays black.
void blend_in(AllChannels& mean, std::vector<float>& total, const AllChannels& next,
              const RenderWeight& weight) {
  const auto* channel = std::get_if<std::string>(&weight);
  std::vector<float> share(total.size());
  for (std::size_t i = 0; i < total.size(); ++i) {
    const float own =
        channel != nullptr ? next.planes.at(*channel)[i] : static_cast<float>(std::get<double>(weight));
    if (own > 0) share[i] = own / (total[i] += own);
  }
  for (auto& [name, plane] : mean.planes) {
    const std::vector<float>& other = next.planes.at(name);
    for (std::size_t i = 0; i < plane.size(); ++i) {
      if (share[i] > 0) plane[i] = share[i] == 1 ? other[i] : plane[i] + share[i] * (other[i] - plane[i]);
    }
  }
  if (channel != nullptr) std::ranges::copy(total, mean.planes.at(*channel).begin());
}

void merge(AtomicFile& file, const Names& paths, const std::vector<RenderWeight>& weights,
           const std::vector<Conf::Property>& attributes) {
  std::deque<Imf::InputFile> inputs;
  for (std::size_t i = 0; i < paths.size(); ++i) {
    const Imf::Header& own = inputs.emplace_back(paths[i].c_str()).header();
    const auto* channel = std::get_if<std::string>(&weights[i]);
    if (channel != nullptr && own.channels().findChannel(*channel) == nullptr)
      fail("{}: there is no channel '{}'", paths[i], *channel);
    if (Imf::isMultiPart(inputs.back().version()))
      fail("{}: a Corona file has one part, and this has more", paths[i]);
    if (own.dataWindow() != inputs[0].header().dataWindow() ||
        !(merged_header(own, {}).channels() == merged_header(inputs[0].header(), {}).channels())) {
      fail("{}: its size or its channels differ from those of {}", paths[i], paths[0]);
    }
  }
  const Imf::Header header = merged_header(inputs[0].header(), attributes);
  ExrDraftStream stream(file);
  Imf::OutputFile output(stream, header);
  for (int y = header.dataWindow().min.y; y <= header.dataWindow().max.y; y += default_band_rows) {
    Imath::Box2i rows = header.dataWindow();
    rows.min.y = y;
    rows.max.y = std::min(rows.max.y, y + default_band_rows - 1);
    AllChannels mean(header, rows);
    std::vector<float> total((rows.size().x + std::size_t{1}) * (rows.size().y + 1));
    for (std::size_t i = 0; i < inputs.size(); ++i) {
      AllChannels next(header, rows);
      inputs[i].setFrameBuffer(next.buffer);
      inputs[i].readPixels(rows.min.y, rows.max.y);
      blend_in(mean, total, next, weights[i]);
    }
    output.setFrameBuffer(mean.buffer);
    output.writePixels(rows.size().y + 1);
  }
}

}  // namespace

void write_merged_exr(AtomicFile& file, const Names& paths, const std::vector<RenderWeight>& weights,
                      const std::vector<Conf::Property>& attributes) {
  try {
    merge(file, paths, weights, attributes);
  } catch (...) {
    rethrow_exr_failure();
  }
}

}  // namespace tonemill
