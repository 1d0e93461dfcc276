#include <OpenEXR/ImfChannelList.h>
#include <OpenEXR/ImfFrameBuffer.h>
#include <OpenEXR/ImfInputPart.h>
#include <OpenEXR/ImfMultiPartInputFile.h>
#include <OpenEXR/ImfMultiPartOutputFile.h>
#include <OpenEXR/ImfOutputPart.h>
#include <OpenEXR/ImfPartType.h>

#include "core/fail.h"
#include "core/parallel.h"
#include "core/samples.h"
#include "formats/deflate.h"
#include "formats/exr/draft_stream.h"
#include "formats/exr/origin.h"
#include "formats/exr/source.h"

namespace tonemill {
namespace {

/// One part of the new file.
struct PartToWrite {
  Imf::Header header;
  std::optional<int> source_part = {};  ///< That its other channels come from.
  Names picture_channels = {};
};

Imf::PixelType exr_type_for(const OutputImage& image) {
  return image.depth_bits == 16 ? Imf::HALF : Imf::FLOAT;
}

/// The picture takes its layer's place.
PartToWrite kept_part(const Imf::Header& source, int index, const Imf::Header& fresh,
                      const OutputImage& image) {
  if (is_deep(source)) fail("deep layers cannot be kept");
  PartToWrite part{fresh, index};
  Imf::Header& header = part.header;
  header.dataWindow() = source.dataWindow();
  header.channels() = source.channels();
  for (auto each = source.begin(); each != source.end(); ++each) {
    const std::string name = each.name();
    const bool names_it = name == "name" || name == "view" || name == "multiView";
    if ((names_it || is_carried_over(name, image)) && header.find(name) == header.end())
      header.insert(name, each.attribute());
  }
  for (auto each = source.channels().begin(); each != source.channels().end(); ++each) {
    if (each.channel().xSampling != 1 || each.channel().ySampling != 1)
      fail("layers with subsampled channels cannot be kept");
  }
  const ExrLayer& layer = image.metadata.exr->layer;
  if (index != layer.part) return part;
  if (layer.kind != ExrLayer::Kind::colour)
    fail("the other layers can be kept only beside one that has red, green and blue");
  part.picture_channels = channel_order(layer);
  part.picture_channels.resize(std::min<std::size_t>(part.picture_channels.size(), image.channel_count));
  for (const std::string& name : part.picture_channels) header.channels()[name].type = exr_type_for(image);
  return part;
}

/// The rows of the picture that lie over a band of the part, which may have another window.
Image picture_over(const OutputImage& image, const Imath::V2i& picture_corner, const Imath::Box2i& band,
                   Sample sample) {
  const Extent size{band.size().x + 1, band.size().y + 1};
  const Imath::V2i offset = band.min - picture_corner;
  const int top = std::clamp(offset.y, 0, image.extent.height - 1);
  const Image rows = Image::planar({image.extent.width, std::min(size.height, image.extent.height - top)},
                                   image.channel_count, sample);
  image.render(top, rows);
  return windowed(source_of(rows), -offset.x, top - offset.y, size)->read(0, size.height);
}

void write_part(Imf::OutputPart out, const PartToWrite& part, const OutputImage& image,
                const Imath::V2i& picture_corner, Imf::MultiPartInputFile* source) {
  const Imath::Box2i window = part.header.dataWindow();
  const int band_rows = std::max(image.band_rows, rows_in_chunk(part.header));
  const Sample sample = image.depth_bits == 16 ? Sample::f16 : Sample::f32;
  stream_bands(window.size().y + 1, band_rows, [&](int y, int count) -> InOrder {
    const Imath::Box2i band({window.min.x, window.min.y + y}, {window.max.x, window.min.y + y + count - 1});
    const Image picture =
        part.picture_channels.empty() ? Image() : picture_over(image, picture_corner, band, sample);
    return [&, band, picture, count] {
      Imf::FrameBuffer slices;
      std::vector<Buffer> others;
      for (auto each = part.header.channels().begin(); each != part.header.channels().end(); ++each) {
        if (std::ranges::count(part.picture_channels, each.name()) > 0) continue;
        others.emplace_back(sizeof(float) * (band.size().x + 1) * count);
        slices.insert(each.name(), Imf::Slice::Make(each.channel().type, others.back().bytes.data(), band));
      }
      if (!others.empty()) {
        Imf::InputPart in(*source, *part.source_part);
        in.setFrameBuffer(slices);
        in.readPixels(band.min.y, band.max.y);
      }
      for (std::size_t c = 0; c < part.picture_channels.size(); ++c) {
        const Channel& channel = picture.channels[c];
        slices.insert(part.picture_channels[c],
                      Imf::Slice::Make(exr_type_for(image), channel.data, band, channel.pixel_stride_bytes,
                                       channel.row_stride_bytes));
      }
      out.setFrameBuffer(slices);
      out.writePixels(count);
    };
  });
}

}  // namespace

void write_exr_by_library(AtomicFile& file, const OutputImage& image, Imf::Header header) {
  std::vector<PartToWrite> parts;
  std::unique_ptr<Imf::MultiPartInputFile> source;
  header.setType(Imf::SCANLINEIMAGE);
  if (image.encoding.keeps_layers) {
    if (!image.metadata.exr || !image.encoding.place)
      wrong_option({"keep_layers"}, "it is for an EXR whose picture is neither cropped nor resized");
    source = open_exr_parts(image.metadata.exr->path);
    for (int i = 0; i < source->parts(); ++i) parts.push_back(kept_part(source->header(i), i, header, image));
  } else {
    PartToWrite& part = parts.emplace_back(PartToWrite{header});
    for (int c = 0; c < image.channel_count; ++c) {
      part.picture_channels.emplace_back(1, "RGBA"[c]);
      part.header.channels().insert(part.picture_channels.back(), Imf::Channel(exr_type_for(image)));
    }
  }
  std::vector<Imf::Header> headers(parts.size());
  std::ranges::transform(parts, headers.begin(), &PartToWrite::header);
  ExrDraftStream stream(file);
  Imf::MultiPartOutputFile out(stream, headers.data(), static_cast<int>(headers.size()));
  for (int i = 0; i < out.parts(); ++i)
    write_part(Imf::OutputPart(out, i), parts[i], image, header.dataWindow().min, source.get());
}

}  // namespace tonemill
