#include "formats/lut/cube.h"

#include <algorithm>
#include <iterator>

#include "core/fail.h"

namespace tonemill {
namespace {

constexpr std::string_view settings_mark = "tonemill lut stage:";

/// Reads lines of numbers, whose commas all either divide them or mark their decimals.
class NumberReader {
 public:
  std::vector<double> read(std::string_view line, std::size_t count) {
    std::string text(line);
    if (const std::size_t comma = text.find(','); comma != std::string::npos) {
      const bool marks_decimals =
          words(text, " \t,;").size() != count || comma_marks_decimals_.value_or(false);
      if (comma_marks_decimals_.value_or(marks_decimals) != marks_decimals ||
          (marks_decimals && text.find('.') != std::string::npos)) {
        fail("expected {} numbers, and cannot tell whether the commas divide them or mark decimals, in '{}'",
             count, excerpt(line));
      }
      comma_marks_decimals_ = marks_decimals;
      std::ranges::replace(text, ',', marks_decimals ? '.' : ' ');
    }
    std::vector<double> numbers;
    for (const std::string_view word : words(text, " \t;")) {
      const std::optional<double> number = parse_number(word);
      if (!number || !std::isfinite(*number)) fail("'{}' is not a finite number", excerpt(word));
      numbers.push_back(*number);
    }
    if (numbers.size() != count)
      fail("expected {} numbers, but there are {} in '{}'", count, numbers.size(), excerpt(line));
    return numbers;
  }

 private:
  std::optional<bool> comma_marks_decimals_;
};

class CubeParser {
 public:
  void read_line(std::string_view line) {
    line = trim(line.substr(0, line.find('#')));
    if (line.empty()) return;
    const std::string_view first = line.substr(0, line.find_first_of(" \t\""));
    if (first.empty() || std::string_view("+-.,0123456789").find(first[0]) != std::string_view::npos ||
        parse_number(first))
      return read_entry(line);
    read_keyword(first, line.substr(first.size()));
  }

  Lut finish() {
    if (entry_count() == 0) fail("there is no LUT_3D_SIZE or LUT_1D_SIZE line");
    if (entries_.size() < 3 * entry_count())
      fail("the table ends after {} of its {} entries", entries_.size() / 3, entry_count());
    Lut lut;
    const Lut::Affine from_video = Lut::Affine::from_domain(all(64 / 1023.0), all(940 / 1023.0));
    if (takes_video_range_)
      lut.operations.emplace_back(Lut::Affine::from_domain(all(-64 / 876.0), all((1023 - 64) / 876.0)));
    if (curves_.size > 0) {
      add_domain(lut, curves_.domain ? curves_.domain : domain_);
      lut.operations.emplace_back(Lut::Curves{{curve(0), curve(1), curve(2)}});
    }
    if (cube_.size > 0) {
      add_domain(lut, cube_.domain || curves_.size > 0 ? cube_.domain : domain_);
      const float* next = &entries_[3 * curves_.size];
      lut.operations.emplace_back(Lut::Cube{make_cube(static_cast<int>(cube_.size), [&](int, int, int) {
        next += 3;
        return std::array{next[-3], next[-2], next[-1]};
      })});
    }
    if (gives_video_range_) lut.operations.emplace_back(from_video);
    return lut;
  }

 private:
  struct Domain {
    Lut::Three low{0, 0, 0};
    Lut::Three high{1, 1, 1};
  };

  struct Part {
    std::size_t size = 0;
    std::optional<Domain> domain;
  };

  static Lut::Three all(double value) { return {value, value, value}; }

  static void add_domain(Lut& lut, const std::optional<Domain>& domain) {
    if (!domain) return;
    if (!std::ranges::equal(domain->low, domain->high, std::less()))
      fail("the table's domain is empty: its minimum is not below its maximum");
    lut.operations.emplace_back(Lut::Affine::from_domain(domain->low, domain->high));
  }

  [[nodiscard]] std::size_t entry_count() const {
    return curves_.size + cube_.size * cube_.size * cube_.size;
  }

  [[nodiscard]] SharedTable curve(std::size_t channel) const {
    Table table{static_cast<int>(curves_.size), 1, {}};
    for (std::size_t i = 0; i < curves_.size; ++i) table.values.push_back(entries_[3 * i + channel]);
    return std::make_shared<Table>(std::move(table));
  }

  void read_entry(std::string_view line) {
    if (entry_count() == 0) fail("an entry comes before LUT_3D_SIZE or LUT_1D_SIZE");
    if (entries_.size() == 3 * entry_count())
      fail("there are more entries than the {} that the size gives", entry_count());
    for (const double number : numbers_.read(line, 3)) entries_.push_back(static_cast<float>(number));
  }

  void read_size(Part& part, std::string_view rest, int limit) {
    const double size = numbers_.read(rest, 1)[0];
    if (size < 2 || size > limit || size != std::floor(size))
      fail("the size is {}, but must be a whole number from 2 to {}", size, limit);
    if (part.size > 0) fail("the size is given twice");
    part.size = static_cast<std::size_t>(size);
  }

  void read_keyword(std::string_view typed, std::string_view rest) {
    const std::string keyword = lower_case(typed);
    const bool is_3d = keyword.starts_with("lut_3d");
    Part& part = is_3d ? cube_ : curves_;
    if (keyword == "lut_1d_size" || keyword == "lut_3d_size") {
      read_size(part, rest, is_3d ? max_cube_size : max_curve_size);
    } else if (keyword == "lut_1d_input_range" || keyword == "lut_3d_input_range") {
      const std::vector<double> range = numbers_.read(rest, 2);
      part.domain = {all(range[0]), all(range[1])};
    } else if (keyword == "domain_min" || keyword == "domain_max") {
      domain_ = domain_.value_or(Domain());
      std::ranges::copy(numbers_.read(rest, 3),
                        (keyword == "domain_min" ? domain_->low : domain_->high).begin());
    } else if (keyword == "lut_in_video_range" || keyword == "lut_out_video_range") {
      (keyword == "lut_in_video_range" ? takes_video_range_ : gives_video_range_) = true;
    } else if (keyword != "title") {
      fail("unknown keyword '{}'; {}", excerpt(typed),
           suggest(typed, {"TITLE", "LUT_1D_SIZE", "LUT_3D_SIZE", "DOMAIN_MIN", "DOMAIN_MAX",
                           "LUT_1D_INPUT_RANGE", "LUT_3D_INPUT_RANGE"}));
    }
  }

  NumberReader numbers_;
  Part curves_;
  Part cube_;
  std::optional<Domain> domain_;
  bool takes_video_range_ = false;
  bool gives_video_range_ = false;
  std::vector<float> entries_;
};

void add_entry_line(std::string& text, float red, float green, float blue) {
  fmt::format_to(std::back_inserter(text), "{:.6f} {:.6f} {:.6f}\n", red, green, blue);
}

std::string comment_lines(const Names& comments) {
  std::string text;
  for (const std::string& comment : comments) text += "# " + printable(comment) + "\n";
  return text;
}

std::string entry_lines(const Table& cube) {
  std::string text;
  for (std::size_t i = 0; i < cube.values.size(); i += cube_channels)
    add_entry_line(text, cube.values[i], cube.values[i + 1], cube.values[i + 2]);
  return text;
}

}  // namespace

Lut parse_cube(std::string_view text) {
  CubeParser parser;
  for_each_line(as_utf8(text), [&](std::string_view line) { parser.read_line(line); });
  Lut lut = parser.finish();
  lut.usual_settings = settings_in_comment(text.substr(0, 1 << 16));
  return lut;
}

std::string cube_text(const Table& cube, const Names& comments) {
  return comment_lines(comments) + fmt::format("LUT_3D_SIZE {}\n", cube.size) + entry_lines(cube);
}

int shaper_curve_size(const Lut::Log& shaper) {
  // The knee needs several, and Resolve takes at most 65536.
  return static_cast<int>(std::clamp(16 * shaper.top / shaper.knee, 1024.0, 65536.0));
}

std::string cube_text(const Lut::Log& shaper, const Table& cube, const Names& comments) {
  const int size = shaper_curve_size(shaper);
  std::string text =
      comment_lines(comments) +
      fmt::format("LUT_1D_SIZE {}\nLUT_1D_INPUT_RANGE 0.0 {}\nLUT_3D_SIZE {}\nLUT_3D_INPUT_RANGE 0.0 1.0\n",
                  size, shaper.top, cube.size);
  for (int i = 0; i < size; ++i) {
    const auto code =
        static_cast<float>(std::log2(1 + shaper.top * i / (size - 1) / shaper.knee) / shaper.stops());
    add_entry_line(text, code, code, code);
  }
  return text + entry_lines(cube);
}

std::string shaped_cube_text(const Lut& lut) {
  std::string header = "# " + settings_comment(lut.usual_settings) + "\n";
  std::string entries;
  for (const Lut::Operation& operation : lut.operations) {
    if (const auto* cube = std::get_if<Lut::Cube>(&operation)) {
      header += fmt::format("LUT_3D_SIZE {}\n", cube->table->size);
      entries += entry_lines(*cube->table);
      continue;
    }
    const auto& [red, green, blue] = std::get<Lut::Curves>(operation).channels;
    header += fmt::format("LUT_1D_SIZE {}\n", red->size);
    for (int i = 0; i < red->size; ++i)
      add_entry_line(entries, red->at(0, i), green->at(0, i), blue->at(0, i));
  }
  return header + entries;
}

std::string settings_comment(const Names& settings) {
  return fmt::format("{} {}", settings_mark, join(settings, " "));
}

Names settings_in_comment(std::string_view text) {
  const std::size_t at = text.find(settings_mark);
  if (at == std::string_view::npos) return {};
  text.remove_prefix(at + settings_mark.size());
  const std::vector<std::string_view> settings = words(text.substr(0, text.find_first_of("\r\n<")));
  return {settings.begin(), settings.end()};
}

}  // namespace tonemill
