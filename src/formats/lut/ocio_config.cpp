#include "formats/lut/ocio_config.h"

#include <sstream>

#include "formats/lut/ocio_library.h"

namespace tonemill {
namespace {

constexpr const char* srgb_display = "sRGB";
constexpr const char* pq_display = "Rec.2100-PQ";

ocio::TransformRcPtr transform_of(const OcioMatrix& matrix,
                                  ocio::TransformDirection direction = ocio::TRANSFORM_DIR_FORWARD) {
  const auto transform = ocio::MatrixTransform::Create();
  transform->setMatrix(matrix.data());
  transform->setDirection(direction);
  return transform;
}

void add_space(ocio::Config& config, const std::string& name, const char* encoding,
               const ocio::ConstTransformRcPtr& from_reference) {
  const auto space = ocio::ColorSpace::Create();
  space->setName(name.c_str());
  if (config.getMajorVersion() > 1) space->setEncoding(encoding);
  space->setIsData(std::string_view(encoding) == "data");
  space->setBitDepth(ocio::BIT_DEPTH_F32);
  space->setTransform(from_reference, ocio::COLORSPACE_DIR_FROM_REFERENCE);
  config.addColorSpace(space);
}

/// With the roles that Blender, Nuke and Maya ask for, and Blender's names for its spaces.
ocio::ConfigRcPtr small_config(const OcioViews& views) {
  ocio::ConfigRcPtr config = ocio::Config::Create();
  config->setVersion(2, 0);
  config->addSearchPath(".");
  const auto srgb = ocio::ExponentWithLinearTransform::Create();
  srgb->setGamma({2.4, 2.4, 2.4, 1});
  srgb->setOffset({0.055, 0.055, 0.055, 0});
  srgb->setDirection(ocio::TRANSFORM_DIR_INVERSE);
  add_space(*config, "Linear Rec.709", "scene-linear", nullptr);
  add_space(*config, "Linear Rec.2020", "scene-linear", transform_of(views.to_rec2020));
  add_space(*config, "ACEScg", "scene-linear", transform_of(views.to_acescg));
  add_space(*config, "ACES2065-1", "scene-linear", transform_of(views.to_aces));
  add_space(*config, "sRGB", "sdr-video", srgb);
  add_space(*config, "Non-Color", "data", nullptr);
  for (const char* role : {"default", "reference", "scene_linear", "rendering", "default_float",
                           "texture_paint", "compositing_linear"})
    config->setRole(role, "Linear Rec.709");
  for (const char* role : {"default_byte", "default_sequencer", "color_picking", "matte_paint"})
    config->setRole(role, "sRGB");
  config->setRole("data", "Non-Color");
  config->setRole("aces_interchange", "ACES2065-1");
  return config;
}

ocio::ConfigRcPtr copy_of(const Path& base) {
  ocio::ClearAllCaches();
  const Path whole = absolute_path(base);
  const ocio::ConstConfigRcPtr original = ocio::Config::CreateFromFile(whole.string().c_str());
  ocio::ConfigRcPtr config = original->createEditableCopy();
  Names folders;
  for (int i = 0; i < original->getNumSearchPaths(); ++i) folders.emplace_back(original->getSearchPath(i));
  if (folders.empty()) folders.emplace_back(".");
  config->clearSearchPaths();
  config->addSearchPath(".");
  for (const std::string& folder : folders) {
    const bool is_variable = folder.starts_with('$') || folder.starts_with('%');
    config->addSearchPath(
        is_variable
            ? folder.c_str()
            : with_forward_slashes(resolved_against(whole.parent_path(), folder).lexically_normal()).c_str());
  }
  return config;
}

/// From the config's reference space.
ocio::GroupTransformRcPtr way_to_rec709(const ocio::Config& config, const OcioViews& views) {
  const char* name = name_of_linear_rec709(config);
  ocio::ConstColorSpaceRcPtr space = config.getColorSpace(name != nullptr ? name : "aces_interchange");
  if (!space)
    fail("the config has no space that is known to be linear Rec.709, and no role aces_interchange");
  ocio::GroupTransformRcPtr group = ocio::GroupTransform::Create();
  if (const auto forward = space->getTransform(ocio::COLORSPACE_DIR_FROM_REFERENCE)) {
    group->appendTransform(forward->createEditableCopy());
  } else if (const auto backward = space->getTransform(ocio::COLORSPACE_DIR_TO_REFERENCE)) {
    const ocio::TransformRcPtr inverse = backward->createEditableCopy();
    inverse->setDirection(ocio::GetInverseTransformDirection(inverse->getDirection()));
    group->appendTransform(inverse);
  }
  if (name == nullptr) group->appendTransform(transform_of(views.to_aces, ocio::TRANSFORM_DIR_INVERSE));
  return group;
}

/// The config's own, if its name shows that it is of this kind.
std::string display_for(const ocio::Config& config, bool is_hdr) {
  for (int i = 0; i < config.getNumDisplaysAll(); ++i) {
    const std::string name = lower_case(config.getDisplayAll(i));
    const auto has = [&](const char* part) { return name.find(part) != std::string::npos; };
    if (is_hdr ? (has("pq") || has("2084")) && (has("2100") || has("2020")) : has("srgb") && !has("p3"))
      return config.getDisplayAll(i);
  }
  return is_hdr ? pq_display : srgb_display;
}

/// An empty list holds everything.
std::string also_active(const std::string& list, const std::string& name) {
  const auto is_it = [&](std::string_view each) { return trim(each) == name; };
  return list.empty() || std::ranges::any_of(split(list, ","), is_it) ? list : list + ", " + name;
}

}  // namespace

OcioConfigText ocio_config_with(const OcioViews& views, const std::optional<Path>& base) {
  return Origin{base.value_or("").string()}.blame([&] {
    return with_ocio([&] {
      const ocio::ConfigRcPtr config = base ? copy_of(*base) : small_config(views);
      Names displays;
      for (const OcioViews::Table& table : views.tables) {
        const ocio::GroupTransformRcPtr group = way_to_rec709(*config, views);
        const auto file = ocio::FileTransform::Create();
        file->setSrc(table.file.c_str());
        file->setInterpolation(ocio::INTERP_TETRAHEDRAL);
        group->appendTransform(transform_of(table.to_input));
        group->appendTransform(file);
        const std::string space = views.name + (table.is_hdr ? " PQ" : " sRGB");
        add_space(*config, space, table.is_hdr ? "hdr-video" : "sdr-video", group);
        const std::string& display = displays.emplace_back(display_for(*config, table.is_hdr));
        config->addDisplayView(display.c_str(), views.name.c_str(), space.c_str(), "");
        config->setActiveDisplays(also_active(config->getActiveDisplays(), display).c_str());
      }
      config->setActiveViews(also_active(config->getActiveViews(), views.name).c_str());
      if (!base) {
        config->addDisplayView(srgb_display, "Standard", "sRGB", "");
        config->addDisplayView(srgb_display, "Raw", "Non-Color", "");
      }
      std::ostringstream text;
      config->serialize(text);
      return OcioConfigText{text.str(), displays};
    });
  });
}

}  // namespace tonemill
