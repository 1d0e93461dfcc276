#include "products/screenshot/screenshot.h"

#include "look/look_file.h"

namespace tonemill {
namespace {

/// One in HDR needs only its top rolled off, and one in SDR nothing at all.
std::optional<ChosenLook> look_of_finished_picture(const ImageFile* image, const ImportOptions& /*options*/,
                                                   const InputFiles& /*files*/) {
  if (image == nullptr || (image->signal.is_linear() && image->signal.referred == Referred::scene))
    return std::nullopt;
  const std::string name =
      image->signal.is_absolute() || image->signal.referred == Referred::hdr_display ? "bt2390" : "as-is";
  ChosenLook chosen{built_in_look(name), name};
  if (image->gain_map) chosen.look.input.set("gain_map", "display");  // Its author has mapped it already.
  return chosen;
}

}  // namespace

Product screenshot_product() { return {.own_look = look_of_finished_picture}; }

}  // namespace tonemill
