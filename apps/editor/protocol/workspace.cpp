#include "protocol/workspace.h"

#include <algorithm>

#include "core/platform.h"
#include "formats/image_file.h"

namespace tonemill {

Workspace::Workspace(const std::vector<Path>& opened) {
  for (const Path& folder : opened) {
    std::error_code error;
    const Path real = real_path(folder.empty() ? "." : folder, error);
    if (error || !is_directory(real)) fail("{}: there is no such folder", folder.string());
    if (std::ranges::count(folders_, real) == 0) folders_.push_back(real);
  }
  uploads_ = make_private_folder();
  std::vector<Path> reachable = opened;
  reachable.push_back(uploads_);
  reach_ = Reach(reachable);
}

Workspace::~Workspace() {
  std::error_code ignored;
  remove_all(uploads_, ignored);
}

nlohmann::json Workspace::list(const Path& folder) const {
  reach_.check(folder);
  nlohmann::json entries = nlohmann::json::array();
  for (const Path& entry : entries_of(folder)) {
    const std::string name = entry.filename().string();
    std::error_code unreadable;
    if (!name.starts_with('.'))
      entries.push_back({{"name", name},
                         {"isFolder", is_directory(entry, unreadable)},
                         {"isImage", image_format_of_name(name).has_value()}});
  }
  return entries;
}

Path Workspace::place_for_upload(const std::string& name) {
  const Path own = Path(printable(name)).filename();
  if (own.empty() || own == "." || own == "..") wrong_call("a dropped file needs a name");
  const Path folder = uploads_ / std::to_string(++upload_count_);
  reach_.check(folder / own);
  make_folder(folder);
  return folder / own;
}

bool Workspace::is_upload(const Path& path) const { return path.parent_path().parent_path() == uploads_; }

Look Workspace::with_uploads_kept(Look look, const Path& folder) const {
  const auto keep = [&](Arguments& args) {
    for (const Parameter& parameter : args.parameters()) {
      if (!args.holds_path(parameter.name) || !is_upload(args.text(parameter.name))) continue;
      const Path dropped = args.text(parameter.name);
      reach_.check(dropped);
      const std::string bytes = read_file(dropped, max_image_file_mib);
      Path copy = folder / dropped.filename();
      for (int number = 2; exists(copy) && read_start(copy, bytes.size() + 1) != bytes; ++number)
        copy = folder / fmt::format("{}-{}{}", dropped.stem().string(), number, dropped.extension().string());
      reach_.check(copy);
      write_file(copy, bytes);
      args.set(parameter.name, copy.string());
    }
  };
  for (Step& step : look.steps) keep(step.args);
  keep(look.output);
  return look;
}

}  // namespace tonemill
