#include "protocol/workspace.h"

#include <algorithm>
#include <random>

#include "core/notes.h"
#include "core/platform.h"
#include "formats/image_file.h"
#include "jobs/sequence/clips.h"

namespace tonemill::page {
namespace {

std::vector<Path> usual_places() {
  std::vector<Path> places{"."};
  if (const Path home = home_folder(); !home.empty()) {
    for (const char* name : {"", "Desktop", "Pictures", "Documents", "Downloads", "Videos"})
      places.push_back(home / name);
  }
  append(places, drive_roots());
  std::error_code missing;
  std::erase_if(places, [&](const Path& place) { return !is_directory(place, missing); });
  // A shortcut starts the program in its own folder, where nobody keeps pictures.
  if (settled(places.at(0)) == settled(own_program().parent_path()) && places.size() > 1)
    places.erase(places.begin());
  return places;
}

bool is_the_file(const Path& path, const DroppedFile& dropped) {
  std::error_code missing;
  if (!is_regular_file(path, missing) || static_cast<double>(file_size(path, missing)) != dropped.size_bytes)
    return false;
  std::string start;
  for (const char byte : read_start(path, dropped.start.size() / 2))
    start += fmt::format("{:02x}", static_cast<unsigned char>(byte));
  return start == dropped.start;
}

}  // namespace

Workspace::Workspace(const std::vector<Path>& opened, const Path& own_folder) : reaches_all_(opened.empty()) {
  std::error_code error;
  for (const Path& folder : reaches_all_ ? usual_places() : opened) {
    const Path real = real_path(folder / ".", error) / "";
    if (error || !is_directory(real)) fail("{}: there is no such folder", folder.string());
    const Path place = real.has_relative_path() ? real.parent_path() : real;
    if (std::ranges::count(places_, place) == 0) places_.push_back(place);
  }
  make_folder(own_folder / "dropped");
  uploads_ = real_path(own_folder / "dropped", error);
  std::vector<Path> reachable = reaches_all_ ? places_ : opened;
  reachable.push_back(uploads_);
  reach_ = Reach(reachable);
}

std::vector<Entry> Workspace::list(const Path& folder) const {
  reach_.check(folder);
  std::vector<Entry> entries;
  for (const Path& entry : entries_of(folder)) {
    const std::string name = entry.filename().string();
    std::error_code unreadable;
    if (!name.starts_with('.'))
      entries.push_back({name, is_directory(entry, unreadable), image_format_of_name(name).has_value()});
  }
  return entries;
}

Names Workspace::locate(const std::vector<DroppedFile>& files, std::vector<Path> folders) const {
  append(folders, places_);
  for (const Path& folder : folders) {
    Names paths;
    try {
      for (const DroppedFile& file : files) {
        const Path path = folder / Path(file.name).filename();
        reach_.check(path);
        if (is_the_file(path, file)) paths.push_back(path.string());
      }
    } catch (const Error&) {  // Out of reach, or unreadable.
    }
    if (paths.size() == files.size()) return paths;
  }
  return {};
}

Path Workspace::place_for_upload(const std::string& drop, const std::string& name) const {
  const Path own = Path(printable(name)).filename();
  if (own.empty() || own == "." || own == ".." || !is_like_secret(drop))
    wrong_call("a dropped file needs a name");
  reach_.check(uploads_ / drop / own);
  make_folder(uploads_ / drop);
  return uploads_ / drop / own;
}

bool Workspace::is_upload(const Path& path) const { return path.parent_path().parent_path() == uploads_; }

Look Workspace::with_uploads_kept(Look look, const Path& folder) const {
  const auto kept = [&](const Setting& setting) -> Setting {
    const auto* name = std::get_if<std::string>(&setting);
    if (name == nullptr || !is_upload(*name)) return setting;
    const Path dropped = *name;
    reach_.check(dropped);
    const std::string bytes = read_file(dropped, max_image_file_mib);
    Path copy = folder / dropped.filename();
    for (int number = 2; exists(copy) && read_start(copy, bytes.size() + 1) != bytes; ++number)
      copy = folder / fmt::format("{}-{}{}", dropped.stem().string(), number, dropped.extension().string());
    reach_.check(copy);
    make_folder(folder);
    write_file(copy, bytes);
    return copy.string();
  };
  const auto keep = [&](Arguments& args) {
    for (const Parameter& parameter : args.parameters()) {
      if (args.holds_path(parameter.name)) args.set(parameter.name, kept(args[parameter.name]));
    }
  };
  for (Step& step : look.steps) {
    keep(step.args);
    for (auto& [name, keys] : step.day) {
      for (auto& [hour, value] : keys) value = kept(value);
    }
  }
  keep(look.output);
  return look;
}

void Workspace::remove_unused_uploads(
    const std::function<bool(const std::string& drop)>& is_mentioned) const {
  std::error_code ignored;
  const auto yesterday = std::filesystem::file_time_type::clock::now() - std::chrono::hours(24);
  for (const Path& drop : names_in(uploads_, ignored)) {
    const bool is_ours = is_like_secret(drop.string());
    if (is_ours && last_write_time(uploads_ / drop, ignored) < yesterday && !is_mentioned(drop.string()))
      remove_all(uploads_ / drop, ignored);
  }
}

std::vector<StripPicture> pictures_of(const std::string& folder, const Reach& reach) {
  std::error_code missing;
  const bool is_folder = is_directory(Path(folder), missing);
  reach.check(is_folder ? Path(folder) : Path(folder).parent_path());
  Listing listing = is_folder ? Listing() : Listing::of({folder});
  std::vector<StripPicture> pictures;
  for (const Path& path : is_folder ? files_named_by(folder) : std::vector<Path>()) {
    if (has_image_extension(path)) {
      listing.loose.insert(path);
    } else if (image_format_of_name(path)) {
      pictures.push_back({.path = path.string(), .is_clip = true});
    }
  }
  for (const Clip& clip : listing.clips(Numbered::always)) {
    const std::string sequence = clip.sequence && clip.files.size() > 1 ? clip.name() : "";
    for (const Clip::File& file : clip.files) pictures.push_back({file.path.string(), sequence, file.number});
  }
  return pictures;
}

std::string new_secret() {
  std::random_device random;
  return fmt::format("{:08x}{:08x}{:08x}{:08x}", random(), random(), random(), random());
}

bool is_like_secret(const std::string& text) {
  return text.size() == 32 && text.find_first_not_of("0123456789abcdef") == std::string::npos;
}

}  // namespace tonemill::page
