#include "jobs/sequence/clips.h"

#include <algorithm>
#include <map>
#include <set>

#include "core/fail.h"
#include "core/platform.h"
#include "formats/image_file.h"

namespace tonemill {
namespace {

/// A link that leads nowhere counts, so that opening it says why it fails.
bool is_folder_or_pipe(const Path& path) {
  std::error_code unreadable;
  const std::filesystem::file_status status = std::filesystem::status(path, unreadable);
  return is_directory(status) || is_other(status);
}

/// Without the hidden ones, such as drafts and macOS's ._ files.
std::vector<Path> files_in(const Path& folder) {
  std::vector<Path> files = entries_of(folder);
  std::erase_if(files, [](const Path& path) {
    return path.filename().string().starts_with('.') || is_folder_or_pipe(path);
  });
  return files;
}

/// Sorts by number, and returns a file whose number is taken already, if any.
std::optional<Path> sort_frames(std::vector<Clip::File>& files) {
  std::ranges::sort(files, {}, [](const Clip::File& file) { return std::tie(file.number, file.path); });
  const auto twin = std::ranges::adjacent_find(files, {}, &Clip::File::number);
  return twin != files.end() ? std::optional(twin->path) : std::nullopt;
}

/// Frames are padded as the pattern is, or not at all. Where some are padded in another way, as well, they
/// belong to another sequence.
Clip clip_of_pattern(const FramePattern& pattern, Listing& listing) {
  Clip clip{pattern, {}};
  for (const Path& path : files_in(pattern.folder)) {
    if (const std::optional<FrameNumber> number = pattern.number_in(path))
      clip.files.push_back({path, number});
  }
  std::set<FrameNumber> padded_so;
  for (const auto& [path, number] : clip.files) {
    if (path == pattern.path_of(*number)) padded_so.insert(*number);
  }
  FramePattern unpadded = pattern;
  unpadded.width = 1;
  const auto is_of_another = [&](const Clip::File& file) {
    // A sign may or may not count toward the padding.
    if (file.number < 0 || file.path == pattern.path_of(*file.number)) return false;
    if (file.path == unpadded.path_of(*file.number) && !padded_so.contains(*file.number)) return false;
    listing.left_out.emplace_back(file.path,
                                  "its number is not padded as those of " + pattern.text() + " are");
    return true;
  };
  if (pattern.width > 1 && !padded_so.empty()) std::erase_if(clip.files, is_of_another);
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
      group.is_guessed = numbered != Numbered::always;
      clips.push_back(group);
      continue;
    }
    for (const Clip::File& file : group.files) clips.push_back({{}, {file}});
  }
}

void add_loose_files(const std::string& input, Listing& listing) {
  if (is_plain_file(input)) {
    listing.loose.insert(input);
    return;
  }
  std::error_code not_a_folder;
  const bool is_folder = std::filesystem::is_directory(input, not_a_folder);
  const bool takes_any_ending = is_folder || input.ends_with('*');
  bool found_any = false;
  for (const Path& path : files_named_by(input)) {
    if (is_folder_or_pipe(path)) continue;
    if (!takes_any_ending || has_image_extension(path)) {
      listing.loose.insert(path);
      found_any = true;
    } else if (looks_like_image(path)) {
      listing.left_out.emplace_back(path, path.has_extension()
                                              ? "Tonemill reads no " + path.extension().string() + " files"
                                              : "its name has no extension");
    }
  }
  if (found_any) return;
  const std::string other = listing.left_out.empty() ? ""
                                                     : " that Tonemill reads, only such as " +
                                                           listing.left_out.back().first.string();
  fail("{}: {}{}", input, is_folder ? "the folder holds no images" : "no file matches", other);
}

}  // namespace

std::vector<Path> files_named_by(const std::string& input) {
  std::error_code not_a_folder;
  return std::filesystem::is_directory(input, not_a_folder) ? files_in(input) : matching_files(input);
}

bool is_glob(const std::string& input) { return input.find_first_of("*?[") != std::string::npos; }

bool is_plain_file(const std::string& input) {
  std::error_code missing;
  const std::filesystem::file_status status = std::filesystem::status(input, missing);
  return exists(status) ? !is_directory(status) : !is_glob(input) && !FramePattern::typed(input);
}

Names with_wildcards_expanded(const Names& inputs) {
  Names files;
  for (const std::string& input : inputs) {
    std::error_code missing;
    const bool is_pattern = is_glob(input) && !std::filesystem::exists(input, missing);
    const std::vector<Path> found = is_pattern ? matching_files(input) : std::vector<Path>();
    if (found.empty()) files.push_back(input);  // Opening it says what is wrong.
    for (const Path& path : found) files.push_back(path.string());
  }
  return files;
}

Listing Listing::of(const Names& inputs) {
  Listing listing;
  for (const std::string& input : inputs) {
    std::error_code missing;
    const std::optional<FramePattern> pattern = FramePattern::typed(input);
    const bool is_pattern =
        pattern && !std::filesystem::exists(input, missing) && is_directory(pattern->folder / ".", missing);
    const Clip clip = is_pattern ? clip_of_pattern(*pattern, listing) : Clip();
    if (clip.files.empty()) {
      add_loose_files(input, listing);
    } else {
      listing.sequences.push_back(clip);
    }
  }
  return listing;
}

std::vector<Clip> Listing::clips(Numbered numbered) const {
  std::vector<Clip> all;
  std::set<Path> ungrouped = loose;
  for (const Clip& sequence : sequences) {
    if (numbered != Numbered::never) {
      all.push_back(sequence);
      continue;
    }
    for (const Clip::File& file : sequence.files) ungrouped.insert(file.path);
  }
  add_grouped(ungrouped, numbered, all);
  return all;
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
