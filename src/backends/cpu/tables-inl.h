// The graph's samples and table reads over a strip. Highway compiles this once for each target.

#if defined(TONEMILL_TABLES_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef TONEMILL_TABLES_INL
#undef TONEMILL_TABLES_INL
#else
#define TONEMILL_TABLES_INL
#endif

#include "backends/cpu/interpreter.h"
#include "backends/cpu/vector_math-inl.h"

HWY_BEFORE_NAMESPACE();
namespace tonemill::cpu::HWY_NAMESPACE {

using Ints = hn::Vec<decltype(ints)>;

template <class T>
struct alignas(64) StripOf : std::array<T, strip_pixels> {};

/// The entry at or before a position, and the way from there to the next. The entry is clamped as an integer,
/// so not even a NaN reads outside the table.
HWY_INLINE Ints locate(Vector position, int size, Vector& way) {
  position = hn::Min(hn::Max(position, all(0)), all(static_cast<float>(size - 1)));
  const Ints entry = hn::Max(hn::Min(hn::ConvertTo(ints, position), hn::Set(ints, size - 2)), hn::Zero(ints));
  way = hn::Sub(position, hn::ConvertTo(floats, entry));
  return entry;
}

/// Exact at both ends, so that a bright neighbour leaves no trace in a pixel that is read at its centre.
HWY_INLINE Vector cross_fade(Vector low, Vector high, Vector way) {
  return hn::MulAdd(high, way, hn::Mul(low, hn::Sub(all(1), way)));
}

inline void read_line(const Table& table, const float* in, float* out, int count) {
  StripOf<std::int32_t> entries;
  const float* values = table.values.data();
  const int size = table.size;
  for (int i = 0; i < count; i += lanes) {
    Vector way;
    hn::Store(locate(load(in + i), size, way), ints, &entries[i]);
    store(way, out + i);
  }
  for (int i = 0; i < count; i += lanes) {
    const auto [low, high] = load_pairs([&](int lane) HWY_ATTR { return values + entries[i + lane]; });
    store(hn::MulAdd(hn::Sub(high, low), load(out + i), low), out + i);
  }
}

inline void sample_layer(const Instruction& instruction, const Strip& strip) {
  const Image& image = strip.layers[instruction.node->index];
  const auto [width, height] = image.extent;
  const Channel& channel = image.channels[instruction.node->channel];
  const float* origin = channel.at<float>(0, 0);
  const std::ptrdiff_t stride = channel.row_stride_bytes / std::ptrdiff_t{sizeof(float)};
  const std::ptrdiff_t to_next_row = height > 1 ? stride : 0;
  const float* xs = strip[instruction.in[0]];
  const float* ys = strip[instruction.in[1]];
  float* out = strip[instruction.out[0]];

  StripOf<std::int32_t> columns, rows;
  StripOf<float> ways_across, ways_down;
  for (int i = 0; i < strip.count; i += lanes) {
    Vector way;
    hn::Store(locate(load(xs + i), width, way), ints, &columns[i]);
    store(way, &ways_across[i]);
    hn::Store(locate(load(ys + i), height, way), ints, &rows[i]);
    store(way, &ways_down[i]);
  }
  const bool has_second_column = width > 1;  // Otherwise padding lies there.
  for (int i = 0; i < strip.count; i += lanes) {
    const auto along_row = [&](const float* start) HWY_ATTR {
      const auto [left, right] =
          load_pairs([&](int lane) HWY_ATTR { return start + rows[i + lane] * stride + columns[i + lane]; });
      return has_second_column ? cross_fade(left, right, load(&ways_across[i])) : left;
    };
    store(cross_fade(along_row(origin), along_row(origin + to_next_row), load(&ways_down[i])), out + i);
  }
}

/// Finds cells with the lanes across pixels, then blends each pixel's entries with the lanes across channels.
class CubeReader {
 public:
  CubeReader(const Table& table, const std::array<const float*, 3>& position, int count)
      : values_(table.values.data()),
        steps_{cube_channels, cube_channels * table.size, cube_channels * table.size * table.size},
        count_((count + lanes - 1) / lanes * lanes) {
    const int size = table.size;
    for (int i = 0; i < count_; i += lanes) {
      Ints cell = hn::Zero(ints);
      for (int axis = 0; axis < 3; ++axis) {
        Vector way;
        cell =
            hn::Add(cell, hn::Mul(locate(load(position[axis] + i), size, way), hn::Set(ints, steps_[axis])));
        store(way, &ways_[axis][i]);
      }
      hn::Store(cell, ints, &cells_[i]);
    }
  }

  void blend_trilinear() {
    const std::ptrdiff_t g = steps_[1];
    const std::ptrdiff_t b = steps_[2];
    for_each_colour([&](int i, const float* cell) HWY_ATTR {
      const auto mix = [&](int axis, Entry low, Entry high)
                           HWY_ATTR { return hn::MulAdd(hn::Sub(high, low), way(axis, i), low); };
      const auto edge = [&](const float* at)
                            HWY_ATTR { return mix(0, entry(at), entry(at + cube_channels)); };
      return mix(2, mix(1, edge(cell), edge(cell + g)), mix(1, edge(cell + b), edge(cell + b + g)));
    });
  }

  void blend_tetrahedral() {
    StripOf<std::int32_t> second;
    StripOf<std::int32_t> third;
    const int diagonal = steps_[0] + steps_[1] + steps_[2];
    for (int i = 0; i < count_; i += lanes) {
      const Vector r = load(&ways_[0][i]);
      const Vector g = load(&ways_[1][i]);
      const Vector b = load(&ways_[2][i]);
      const Vector longest = hn::Max(hn::Max(r, g), b);
      const Vector shortest = hn::Min(hn::Min(r, g), b);
      const auto step_of =
          [&](Vector way) HWY_ATTR {  // Where two ways tie, the corner between has no weight.
            const auto is = [&](Vector other) HWY_ATTR { return hn::RebindMask(ints, hn::Eq(way, other)); };
            return hn::IfThenElse(is(r), hn::Set(ints, steps_[0]),
                                  hn::IfThenElse(is(g), hn::Set(ints, steps_[1]), hn::Set(ints, steps_[2])));
          };
      hn::Store(step_of(longest), ints, &second[i]);
      hn::Store(hn::Sub(hn::Set(ints, diagonal), step_of(shortest)), ints, &third[i]);
      store(longest, &ways_[0][i]);
      store(hn::Max(hn::Min(r, g), hn::Min(hn::Max(r, g), b)), &ways_[1][i]);
      store(shortest, &ways_[2][i]);
    }
    for_each_colour([&](int i, const float* cell) HWY_ATTR {
      const std::array path{entry(cell), entry(cell + second[i]), entry(cell + third[i]),
                            entry(cell + diagonal)};
      Entry sum = path[0];
      for (int leg = 0; leg < 3; ++leg) sum = hn::MulAdd(hn::Sub(path[leg + 1], path[leg]), way(leg, i), sum);
      return sum;
    });
  }

  void store_to(const std::array<float*, 3>& planes) const {
    for (int i = 0; i < count_; i += lanes) {
      Vector r, g, b, spare;
      hn::LoadInterleaved4(floats, &colours_[std::ptrdiff_t{i} * cube_channels], r, g, b, spare);
      store(r, planes[0] + i);
      store(g, planes[1] + i);
      store(b, planes[2] + i);
    }
  }

 private:
  using EntryTag = hn::CappedTag<float, cube_channels>;
  using Entry = hn::Vec<EntryTag>;

  static HWY_INLINE Entry entry(const float* at) { return hn::LoadU(EntryTag(), at); }
  [[nodiscard]] HWY_INLINE Entry way(int axis, int i) const { return hn::Set(EntryTag(), ways_[axis][i]); }

  template <class Blend>
  HWY_INLINE void for_each_colour(const Blend& blend) {
    const float* values = values_;
    const int count = count_;
    for (int i = 0; i < count; ++i) {
      for (std::size_t c = 0; c < cube_channels; c += hn::MaxLanes(EntryTag())) {
        hn::Store(blend(i, values + cells_[i] + c), EntryTag(),
                  &colours_[std::size_t{cube_channels} * i + c]);
      }
    }
  }

  StripOf<std::int32_t> cells_;
  std::array<StripOf<float>, 3> ways_;
  alignas(64) std::array<float, std::size_t{cube_channels} * strip_pixels> colours_;
  const float* values_;
  std::array<int, 3> steps_;
  int count_;
};

inline void read_cube(const Instruction& instruction, const Strip& strip) {
  const std::vector<int>& in = instruction.in;
  const std::vector<int>& out = instruction.out;
  CubeReader reader(*instruction.node->table, {strip[in[0]], strip[in[1]], strip[in[2]]}, strip.count);
  instruction.node->op == Op::trilinear ? reader.blend_trilinear() : reader.blend_tetrahedral();
  reader.store_to({strip[out[0]], strip[out[1]], strip[out[2]]});
}

}  // namespace tonemill::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
