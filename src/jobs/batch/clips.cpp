#include "jobs/batch/clips.h"

#include <algorithm>
#include <map>
#include <set>

#include "core/fail.h"
#include "core/platform.h"
#include "formats/image_file.h"

namespace tonemill {
namespace {

bool is_glob(const std::string& input) { return input.find_first_of("*?[") != std::string::npos; }

/// Without the hidden ones, such as drafts and macOS's ._ files.
std::vector<Path> files_in(const Path& folder) {
  std::vector<Path> files;
  std::error_code error;
  for (const auto& entry : std::filesystem::directory_iterator(folder.empty() ? "." : folder, error)) {
    std::error_code unreadable;  // Then opening it says why.
    const Path name = entry.path().filename();
    if (!name.string().starts_with('.') && !entry.is_directory(unreadable)) files.push_back(folder / name);
  }
  if (error) fail("{}: cannot list the folder: {}", folder.string(), error.message());
  return files;
}

/// Sorts by number, and returns a file whose number is taken already, if any.
std::optional<Path> sort_frames(std::vector<Clip::File>& files) {
  std::ranges::sort(files, {}, [](const Clip::File& file) { return std::tie(file.number, file.path); });
  const auto twin = std::ranges::adjacent_find(files, {}, &Clip::File::number);
  return twin != files.end() ? std::optional(twin->path) : std::nullopt;
}

Clip clip_of_pattern(const FramePattern& pattern) {
  Clip clip{pattern, {}};
  for (const Path& path : files_in(pattern.folder)) {
    if (const std::optional<FrameNumber> number = pattern.number_in(path))
      clip.files.push_back({path, number});
  }
  // A sign may or may not count toward the padding.
  const auto is_padded_so = [&](const Clip::File& file) {
    return file.number < 0 || file.path == pattern.path_of(*file.number);
  };
  if (pattern.width > 1 && std::ranges::any_of(clip.files, is_padded_so))
    std::erase_if(clip.files, std::not_fn(is_padded_so));
  if (const std::optional<Path> twin = sort_frames(clip.files))
    fail("{}: another file has the same frame number", twin->string());
  return clip;
}

bool is_sequence(Clip& clip, Numbered numbered) {
  if (sort_frames(clip.files) || numbered == Numbered::never) return false;
  const FrameNumber span = *clip.files.back().number - *clip.files[0].number;
  return numbered == Numbered::always ||
         (span > 0 && span < 4 * std::ssize(clip.files) && clip.sequence->width >= 3);
}

void add_grouped(const std::set<Path>& paths, Numbered numbered, std::vector<Clip>& clips) {
  std::map<std::pair<Path, std::string>, Clip> groups;
  for (const Path& path : paths) {
    const std::optional<FramePattern> pattern = FramePattern::of_file(path);
    Clip& group = groups[pattern ? std::pair(pattern->folder / pattern->before, "#" + pattern->after)
                                 : std::pair(path, "")];
    if (!group.sequence || pattern->width < group.sequence->width) group.sequence = pattern;
    group.files.push_back({path, pattern ? pattern->number_in(path) : std::nullopt});
  }
  for (auto& [key, group] : groups) {
    if (group.sequence && is_sequence(group, numbered)) {
      clips.push_back(group);
      continue;
    }
    for (const Clip::File& file : group.files) clips.push_back({{}, {file}});
  }
}

std::vector<Path> loose_files(const std::string& input) {
  if (is_plain_file(input)) return {input};
  std::error_code not_a_folder;
  const bool is_folder = std::filesystem::is_directory(input, not_a_folder);
  std::vector<Path> files = is_folder ? files_in(input) : matching_files(input);
  if (is_folder || input.ends_with('*')) std::erase_if(files, std::not_fn(has_image_extension));
  if (files.empty()) fail("{}: {}", input, is_folder ? "the folder holds no images" : "no file matches");
  return files;
}

}  // namespace

bool is_plain_file(const std::string& input) {
  std::error_code missing;
  const std::filesystem::file_status status = std::filesystem::status(input, missing);
  return exists(status) ? !is_directory(status) : !is_glob(input) && !FramePattern::typed(input);
}

std::vector<Clip> find_clips(const Names& inputs, Numbered numbered) {
  std::vector<Clip> clips;
  std::set<Path> loose;
  for (const std::string& input : inputs) {
    std::error_code missing;
    const std::optional<FramePattern> pattern = FramePattern::typed(input);
    const bool is_pattern =
        pattern && !std::filesystem::exists(input, missing) && is_directory(pattern->folder / ".", missing);
    const Clip clip = is_pattern ? clip_of_pattern(*pattern) : Clip();
    if (!clip.files.empty() && numbered != Numbered::never) {
      clips.push_back(clip);
      continue;
    }
    for (const Clip::File& file : clip.files) loose.insert(file.path);
    if (!clip.files.empty()) continue;
    for (const Path& path : loose_files(input)) loose.insert(path);
  }
  add_grouped(loose, numbered, clips);
  return clips;
}

std::vector<FrameRun> Clip::gaps(const std::optional<std::vector<FrameNumber>>& wanted) const {
  std::vector<FrameRun> runs;
  if (!sequence) return runs;
  if (wanted) {
    for (const FrameNumber frame : *wanted) {
      if (std::ranges::binary_search(files, std::optional(frame), {}, &File::number)) continue;
      if (runs.empty() || runs.back().last + 1 != frame) runs.push_back({frame, frame});
      runs.back().last = frame;
    }
    return runs;
  }
  for (std::size_t i = 1; i < files.size(); ++i) {
    if (*files[i].number > *files[i - 1].number + 1)
      runs.push_back({*files[i - 1].number + 1, *files[i].number - 1});
  }
  const auto is_even = [&](const FrameRun& run) { return run.count() == runs[0].count(); };
  if (files.size() > 3 && runs.size() + 1 == files.size() && std::ranges::all_of(runs, is_even)) runs.clear();
  return runs;
}

}  // namespace tonemill
