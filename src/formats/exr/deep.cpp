#include <OpenEXR/ImfDeepFrameBuffer.h>
#include <OpenEXR/ImfDeepScanLineInputPart.h>
#include <OpenEXR/ImfDeepTiledInputPart.h>
#include <OpenEXR/ImfMultiPartInputFile.h>

#include <algorithm>
#include <cmath>
#include <map>
#include <numeric>
#include <utility>

#include "formats/deflate.h"
#include "formats/exr/source.h"

namespace tonemill {
namespace {

/// For some channels over some rows. A channel that the file lacks holds zeros.
class DeepSamples {
 public:
  DeepSamples(Names channels, Imath::V2i corner, Extent extent)
      : counts_(std::size_t{1} * extent.width * extent.height) {
    const auto slice_of = [&](Imf::PixelType type, auto& each) {
      return Imf::Slice::Make(type, each.data(), corner, extent.width, extent.height, sizeof each[0]);
    };
    buffer.insertSampleCountSlice(slice_of(Imf::UINT, counts_));
    for (std::string& name : channels) {
      if (name.empty()) name = "absent";
      std::vector<float*>& starts = starts_[name];
      starts.resize(counts_.size());
      const Imf::Slice slice = slice_of(Imf::FLOAT, starts);
      buffer.insert(name,
                    Imf::DeepSlice(Imf::FLOAT, slice.base, slice.xStride, slice.yStride, sizeof(float)));
      in_order_.push_back(starts.data());
    }
  }

  /// Once the counts have been read.
  void make_room() {
    values_ = allocate_bytes(sizeof(float) * starts_.size() *
                             std::accumulate(counts_.begin(), counts_.end(), std::size_t{0}));
    auto* next = reinterpret_cast<float*>(values_.get());
    for (auto& [name, starts] : starts_) {
      for (std::size_t i = 0; i < counts_.size(); ++i) starts[i] = std::exchange(next, next + counts_[i]);
    }
  }

  /// The channels are those of `into`, then alpha and depth. The library's own flattening does not sort.
  void flatten(const Image& into) const {
    const int colours = into.channel_count;
    auto* pixel = into.channels[0].at<float>(0, 0);
    std::vector<unsigned> nearest_first;
    for (std::size_t i = 0; i < counts_.size(); ++i, pixel += colours) {
      nearest_first.resize(counts_[i]);
      std::iota(nearest_first.begin(), nearest_first.end(), 0U);
      std::ranges::stable_sort(nearest_first, {}, [&](unsigned sample) {
        return std::fmin(in_order_.back()[i][sample], HUGE_VALF);
      });
      std::fill_n(pixel, colours, 0.0F);
      float uncovered = 1;
      for (const unsigned sample : nearest_first) {
        for (int c = 0; c < colours; ++c) pixel[c] += uncovered * in_order_[c][i][sample];
        uncovered *= 1 - in_order_[colours][i][sample];
      }
    }
  }

  Imf::DeepFrameBuffer buffer;

 private:
  std::vector<unsigned> counts_;
  std::map<std::string, std::vector<float*>> starts_;
  std::vector<float* const*> in_order_;
  std::shared_ptr<std::byte> values_;
};

class DeepSource : public ExrPartSource {
 public:
  using ExrPartSource::ExrPartSource;

 private:
  Image read_from(Imf::MultiPartInputFile& file, int y, int count) const override {
    const int chunk_rows = rows_in_chunk(header);
    const int first = y - y % chunk_rows;
    const int last = std::min(extent.height, (y + count + chunk_rows - 1) / chunk_rows * chunk_rows) - 1;
    const Image band = Image::interleaved({extent.width, last + 1 - first}, channel_count, Sample::f32);
    Names channels = channel_order(layer);
    channels.insert(channels.end(), {layer.alpha.empty() ? "A" : layer.alpha, "Z"});
    DeepSamples samples(channels, corner(first), band.extent);
    if (is_tiled(header)) {
      Imf::DeepTiledInputPart part(file, layer.part);
      part.setFrameBuffer(samples.buffer);
      part.readPixelSampleCounts(0, part.numXTiles() - 1, first / chunk_rows, last / chunk_rows);
      samples.make_room();
      part.readTiles(0, part.numXTiles() - 1, first / chunk_rows, last / chunk_rows);
    } else {
      Imf::DeepScanLineInputPart part(file, layer.part);
      part.setFrameBuffer(samples.buffer);
      part.readPixelSampleCounts(corner(first).y, corner(last).y);
      samples.make_room();
      part.readPixels(corner(first).y, corner(last).y);
    }
    samples.flatten(band);
    return band.rows(y - first, count);
  }
};

}  // namespace

Source flattened_exr_pixels(const Path& path, const Imf::Header& header, const ExrLayer& layer) {
  return std::make_shared<DeepSource>(path, header, layer);
}

}  // namespace tonemill
