#include "products/corona/settings.h"

#include "formats/corona/elements.h"
#include "formats/exr/exr.h"

namespace tonemill {
namespace {

Conf conf_in(const std::string& path, const InputFiles& files) {
  if (!files.start(path).starts_with(exr_signature)) {
    Conf conf = Conf::parse(files.bytes(path, max_conf_mib), path);
    if (conf.properties.empty()) fail("{}: the file holds no settings", path);
    return conf;
  }
  return files.once<Conf>("header " + path, [&](const InputFiles& own) {
    const ImageFile image = open_image(own.admit(path));
    if (!is_corona_file(image)) fail("{}: its header holds no Corona settings", path);
    return conf_of_header(image.attributes, path);
  });
}

Conf property_of(const std::string& line) {
  const Conf conf = Origin{"'" + excerpt(line) + "'", Error::Kind::wrong_call}.blame(
      [&] { return Conf::parse(line, "the setting"); });
  Conf modern;
  override_conf(modern, conf);
  for (const Conf::Property& property : modern.properties) {
    const std::string name = lower_case(property.name);
    Names known;
    for (const Conf::Property& each : conf_defaults().properties) known.push_back(each.name);
    // Corona has more lens effects and render settings than we use. Within the groups that we know whole, a
    // name that we lack is a slip.
    const bool is_ours = name.starts_with("colormap.") || name.starts_with("bloomglare.") ||
                         name.starts_with("sharpening.") || name.starts_with("blurring.");
    if (is_ours && conf_defaults().find(name) == nullptr)
      wrong_call("unknown property '{}'; {}", property.name, suggest(property.name, known));
  }
  return modern;
}

}  // namespace

bool holds_corona_settings(const Path& path, const std::string& start) {
  return start.starts_with(exr_signature) || Conf::is_conf(start) ||
         lower_case(path.extension().string()) == ".conf";
}

CoronaSettings CoronaSettings::gather(const ImageFile* image, const Names& paths,
                                      const ImportOptions& options, const InputFiles& files) {
  CoronaSettings settings{.search = {{options.lut_dir.begin(), options.lut_dir.end()}, options.skip_missing}};
  const auto add_file = [&](const std::string& path) {
    override_conf(settings.conf, conf_in(path, files));
    settings.search.lut_folders.push_back(Path(path).parent_path());
  };
  if (image != nullptr) {
    settings.conf = conf_of_header(image->attributes, image->path.string());
    settings.search.lut_folders.push_back(image->path.parent_path());
  }
  for (const std::string& path : paths) add_file(path);
  for (const std::string& item : options.corona) {
    std::error_code ignored;
    if (item.find('=') == std::string::npos || exists(Path(item), ignored)) {
      add_file(item);
    } else {
      override_conf(settings.conf, property_of(item));
    }
  }
  return settings;
}

}  // namespace tonemill
