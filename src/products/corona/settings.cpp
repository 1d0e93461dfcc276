#include "products/corona/settings.h"

#include "formats/corona/elements.h"
#include "formats/exr/exr.h"
#include "look/look_file.h"
#include "products/corona/light_settings.h"

namespace tonemill {
namespace {

Conf conf_of_image(const ImageFile& image, const std::string& name) {
  Conf conf = conf_of_header(image.attributes, name);
  Names lights;
  for (const Element& element : elements_of(image)) {
    if (element.is_light()) lights.push_back(element.name);
  }
  name_lights(conf, lights);
  return conf;
}

Conf conf_in(const std::string& path, const InputFiles& files) {
  if (!files.start(path).starts_with(exr_signature)) {
    Conf conf = Conf::parse(files.bytes(path, max_conf_mib), path);
    if (conf.properties.empty()) fail("{}: the file holds no settings", path);
    return conf;
  }
  return files.once<Conf>("header " + path, [&](const InputFiles& own) {
    const ImageFile image = open_image(own.admit(path));
    if (!is_corona_file(image)) fail("{}: its header holds no Corona settings", path);
    return conf_of_image(image, path);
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
  if (image != nullptr) {
    settings.conf = conf_of_image(*image, image->path.string());
    settings.search.lut_folders.push_back(image->path.parent_path());
  }
  for (const std::string& path : paths) settings.add_file(path, files);
  settings.add_typed(options.corona, files);
  return settings;
}

void CoronaSettings::add_file(const std::string& path, const InputFiles& files) {
  Conf later = conf_in(path, files);
  if (names_its_lights(later) && names_its_lights(conf)) {
    append(on_lights, put_lights(lights_of(later), conf));
    drop_lights(later);
  }
  override_conf(conf, later);
  search.lut_folders.push_back(Path(path).parent_path());
}

void CoronaSettings::add_typed(const Names& items, const InputFiles& files) {
  for (const std::string& item : items) {
    std::error_code ignored;
    if (item.find('=') == std::string::npos || exists(Path(item), ignored)) {
      add_file(item, files);
      continue;
    }
    const Conf property = property_of(item);
    // One typed key changes the default stack, where a file of them would be a chain of its own.
    if (has_chain(property) && !has_chain(conf))
      conf.set(*export_corona(built_in_look("corona"), {}).conf.find("colorMap.pipeline"));
    override_conf(conf, property);
  }
}

}  // namespace tonemill
