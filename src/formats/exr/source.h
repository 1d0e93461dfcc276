#pragma once

#include <algorithm>

#include <OpenEXR/ImfChannelList.h>
#include <OpenEXR/ImfHeader.h>
#include <OpenEXR/ImfMultiPartInputFile.h>
#include <OpenEXR/ImfPartType.h>

#include <mutex>

#include "core/fail.h"
#include "formats/exr/pixels.h"

namespace tonemill {

// What the readers of OpenEXR's kinds of pixel data share.

/// By the type, which the library sets on opening. It ignores, and does not check, a `tiles` attribute that
/// scan lines have kept from another file's header.
inline bool is_tiled(const Imf::Header& header) { return Imf::isTiled(header.type()); }

inline int rows_in_chunk(const Imf::Header& header) {
  if (is_tiled(header))
    return static_cast<int>(std::min<std::int64_t>(header.tileDescription().ySize, max_image_side));
  // By compression, from NONE to DWAB and then OpenEXR 3.4's two HTJ2K forms.
  constexpr std::array rows{1, 1, 1, 16, 32, 16, 32, 32, 32, 256, 256, 32};
  return rows[std::min<std::size_t>(header.compression(), rows.size() - 1)];
}

/// The file's channel for each of red, green, blue and any alpha.
inline Names channel_order(const ExrLayer& layer) {
  Names order = layer.channels;
  order.resize(3, order[0]);
  if (!layer.alpha.empty()) order.push_back(layer.alpha);
  return order;
}

inline bool is_deep(const Imf::Header& header) { return Imf::isDeepData(header.type()); }

inline Sample sample_of(const Imf::Header& header, const ExrLayer& layer) {
  const auto is_half = [&](const std::string& name) {
    return name.empty() || header.channels()[name].type == Imf::HALF;
  };
  return std::ranges::all_of(channel_order(layer), is_half) && !is_deep(header) ? Sample::f16 : Sample::f32;
}

/// Reads bands through a pool of open `File`s, since the library's files serve one thread each.
template <class File>
class ExrSource : public RowSource {
 public:
  ExrSource(Path path, const Imf::Header& header, const ExrLayer& layer,
            int min_band_rows = default_band_rows)
      : RowSource(
            {header.dataWindow().size().x + 1, header.dataWindow().size().y + 1}, layer.alpha.empty() ? 3 : 4,
            sample_of(header, layer),
            (min_band_rows + rows_in_chunk(header) - 1) / rows_in_chunk(header) * rows_in_chunk(header)),
        path(std::move(path)),
        header(header),
        layer(layer) {}

  [[nodiscard]] Image read(int y, int count) const final {
    return Origin{path.string()}.blame([&] {
      try {
        std::unique_ptr<File> file = borrow();
        Image band = read_from(*file, y, count);
        const std::scoped_lock lock(mutex_);
        idle_.push_back(std::move(file));
        return band;
      } catch (...) {
        rethrow_exr_failure();
      }
    });
  }

 protected:
  [[nodiscard]] virtual std::unique_ptr<File> open() const = 0;
  virtual Image read_from(File& file, int y, int count) const = 0;

  [[nodiscard]] Imath::V2i corner(int y) const { return header.dataWindow().min + Imath::V2i(0, y); }

  const Path path;
  const Imf::Header header;
  const ExrLayer layer;

 private:
  std::unique_ptr<File> borrow() const {
    const std::scoped_lock lock(mutex_);
    if (idle_.empty()) return open();
    std::unique_ptr<File> file = std::move(idle_.back());
    idle_.pop_back();
    return file;
  }

  mutable std::mutex mutex_;
  mutable std::vector<std::unique_ptr<File>> idle_;
};

class ExrPartSource : public ExrSource<Imf::MultiPartInputFile> {
 public:
  using ExrSource::ExrSource;

 private:
  [[nodiscard]] std::unique_ptr<Imf::MultiPartInputFile> open() const override {
    return open_exr_parts(path);
  }
};

/// Deep lines or tiles, with each pixel's samples laid over each other, nearest first.
Source flattened_exr_pixels(const Path& path, const Imf::Header& header, const ExrLayer& layer);

}  // namespace tonemill
