#pragma once

// NUT, with one stream of raw pictures: the simplest container in which ffmpeg both gives and takes exact
// times.

#include <array>
#include <cstdint>
#include <functional>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "core/image.h"

namespace tonemill {

struct Ratio {
  std::int64_t numerator = 1;
  std::int64_t denominator = 1;

  [[nodiscard]] double value() const {
    return static_cast<double>(numerator) / static_cast<double>(denominator);
  }
};

struct NutStream {
  Extent extent = {};
  Ratio tick_seconds = {};
  double pixel_aspect = 1;
};

std::string nut_header(const NutStream& stream, std::string_view fourcc, Ratio frames_per_second);
/// What goes before a picture's bytes.
std::string nut_frame_header(std::int64_t ticks, std::size_t bytes);

class NutReader {
 public:
  /// Gives fewer bytes than were asked for only at the end.
  using Input = std::function<std::size_t(std::span<char>)>;

  explicit NutReader(Input input) : input_(std::move(input)) {}

  struct Frame {
    std::int64_t ticks;
    std::size_t bytes;
  };

  /// None at the end. `stream` is known once there has been one.
  std::optional<Frame> next();
  /// That frame's bytes, all at once.
  void read(std::span<char> into);
  [[nodiscard]] const NutStream& stream() const { return stream_; }

  /// What a frame's first byte stands for.
  struct FrameCode {
    std::uint64_t flags = 0, ticks_step = 0, size_unit = 0, size_rest = 0, reserved = 0, start_index = 0;
  };

 private:
  std::string take(std::uint64_t count);
  std::uint64_t number();
  void read_packet();
  void read_main_header(std::string_view contents);
  Frame read_frame_header(const FrameCode& code);

  Input input_;
  NutStream stream_;
  std::vector<FrameCode> codes_;
  std::vector<std::string> common_starts_{""};  ///< A small frame may leave out one of these.
  std::string left_out_;
  int low_tick_bits_ = 0;
  std::uint64_t ticks_ = 0;
};

}  // namespace tonemill
