#include "jobs/sequence/frame_numbers.h"

#include <algorithm>
#include <charconv>

#include "core/fail.h"

namespace tonemill {
namespace {

constexpr std::string_view decimal_digits = "0123456789";
constexpr std::size_t max_frame_digits = 15;
constexpr std::size_t max_frames = 1'000'000;

/// Takes a whole number from the start of `text`.
std::optional<FrameNumber> take_number(std::string_view& text) {
  FrameNumber number = 0;
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), number);
  const std::size_t length = end - text.data();
  if (error != std::errc() || length > max_frame_digits) return std::nullopt;
  text = trim(text.substr(length));
  return number;
}

bool take_mark(std::string_view& text, std::initializer_list<std::string_view> marks) {
  const auto* mark =
      std::ranges::find_if(marks, [&](std::string_view each) { return text.starts_with(each); });
  if (mark != marks.end()) text = trim(text.substr(mark->size()));
  return mark != marks.end();
}

/// The length of the placeholder that `text` starts with, and the digits that it stands for.
std::pair<std::size_t, int> placeholder_at(std::string_view text) {
  if (text[0] == '#' || text[0] == '@') {
    const std::size_t length = std::min(text.find_first_not_of(text[0]), text.size());
    return {length, static_cast<int>(length)};
  }
  const bool is_printf = text[0] == '%';
  if (!is_printf && !text.starts_with("$F")) return {};
  const std::size_t start = is_printf ? 1 : 2;
  const std::size_t end = std::min(text.find_first_not_of(decimal_digits, start), text.size());
  const double width = parse_number(text.substr(start, end - start)).value_or(1);
  if (width > max_frame_digits || (is_printf && !text.substr(end).starts_with('d'))) return {};
  return {end + (is_printf ? 1 : 0), std::max(static_cast<int>(width), 1)};
}

}  // namespace

std::optional<FramePattern> FramePattern::typed(const Path& path) {
  const std::string name = path.filename().string();
  std::optional<FramePattern> last;
  for (std::size_t at = 0; at < name.size();) {
    const auto [length, width] = placeholder_at(std::string_view(name).substr(at));
    if (length > 0) last = {path.parent_path(), name.substr(0, at), width, name.substr(at + length)};
    at += std::max<std::size_t>(length, 1);
  }
  return last;
}

std::optional<FramePattern> FramePattern::of_file(const Path& path) {
  const std::string stem = path.stem().string();
  const std::size_t end = stem.find_last_of(decimal_digits) + 1;
  if (end == 0) return std::nullopt;
  std::size_t start = stem.find_last_not_of(decimal_digits, end - 1) + 1;
  const std::string_view before = std::string_view(stem).substr(0, start);
  if (before == "-" || before.ends_with(".-") || before.ends_with("_-"))
    --start;  // But shot-0001 is frame 1.
  if (end - start > max_frame_digits) return std::nullopt;
  return FramePattern{path.parent_path(), stem.substr(0, start), static_cast<int>(end - start),
                      path.filename().string().substr(end)};
}

std::optional<FrameNumber> FramePattern::number_in(const Path& path) const {
  const std::string name = path.filename().string();
  if (name.size() <= before.size() + after.size() || !name.starts_with(before) || !name.ends_with(after))
    return std::nullopt;
  std::string_view middle =
      std::string_view(name).substr(before.size(), name.size() - before.size() - after.size());
  const std::optional<FrameNumber> number = take_number(middle);
  return middle.empty() ? number : std::nullopt;
}

Path FramePattern::path_of(FrameNumber number) const {
  return folder / fmt::format("{}{:0{}}{}", before, number, width, after);
}

std::string FramePattern::text() const {
  return (folder / (before + std::string(width, '#') + after)).string();
}

std::vector<FrameNumber> parse_frames(std::string_view typed) {
  std::vector<FrameNumber> frames;
  for (std::string_view piece : split(typed, ",")) {
    const std::optional<FrameNumber> first = take_number(piece);
    const std::optional<FrameNumber> last = take_mark(piece, {"-", "..", ":"}) ? take_number(piece) : first;
    const std::optional<FrameNumber> step = take_mark(piece, {"x", ":"}) ? take_number(piece) : 1;
    if (!first || last < first || step < 1 || !piece.empty())
      wrong_call("it takes rising ranges such as 1001-1100, 1-99x2 or 1,5,9-12");
    if (frames.size() + (*last - *first) / *step >= max_frames)
      wrong_call("it names more than {} frames", max_frames);
    for (FrameNumber frame = *first; frame <= *last; frame += *step) frames.push_back(frame);
  }
  std::ranges::stable_sort(frames);  // A merge, which rising runs suit.
  frames.erase(std::unique(frames.begin(), frames.end()), frames.end());
  return frames;
}

std::string describe_runs(const std::vector<FrameRun>& runs) {
  constexpr std::size_t most_shown = 20;
  Names shown;
  for (const auto& [first, last] : runs) {
    if (shown.size() == most_shown)
      return fmt::format("{} and {} more runs", join(shown), runs.size() - most_shown);
    shown.push_back(first == last ? std::to_string(first) : fmt::format("{}-{}", first, last));
  }
  return join(shown);
}

std::string describe_gap(const Gap& gap) {
  std::vector<FrameRun> runs;
  for (const auto& [first, last] : gap.runs) runs.push_back({first, last});
  return fmt::format("{}: missing frames: {}", gap.sequence, describe_runs(runs));
}

Shard Shard::parse(std::string_view typed) {
  std::string_view rest = trim(typed);
  const FrameNumber index = take_number(rest).value_or(0);
  const FrameNumber count = take_mark(rest, {"/"}) ? take_number(rest).value_or(0) : 0;
  if (index < 1 || count < index || count > FrameNumber{max_frames} || !rest.empty())
    wrong_option({"shard", excerpt(typed)}, "it takes K/N, with K from 1 to N");
  return {static_cast<int>(index), static_cast<int>(count)};
}

}  // namespace tonemill
