#pragma once

#include <memory>
#include <vector>

#include "products/product.h"

namespace tonemill {

/// As a look's name: the one that a file gets with none named.
inline constexpr const char* default_look = "default";

/// A look in memory, for `LookOptions::given`.
struct GivenLook {
  Look look;
  Placing placing = Placing::by_role;  ///< Of the stages that are added to it.
};

inline std::shared_ptr<const GivenLook> given(const Look& look) {
  return std::make_shared<GivenLook>(GivenLook{look});
}

/// Whether the options say which look to start from, rather than leave it to each file.
bool names_a_look(const LookOptions& options);

/// The product whose settings a file holds, or null.
const Product* product_of_settings(const Path& path, const InputFiles& files);

/// Later files override earlier ones.
ChosenLook import_settings(const Names& paths, const ImportOptions& options, const InputFiles& files);

/// With no look named, the one that suits `image`.
ChosenLook choose_look(const LookOptions& options, const InputFiles& files = {},
                       const ImageFile* image = nullptr);

/// Where the options do not say, the crop, space and white that the look has for that file.
InputOptions with_settings_of_look(InputOptions input, const Path& file, const LookOptions& look,
                                   const InputFiles& files);

/// The pictures that the sources hold, each with its look.
std::vector<Subject> open_subjects(const Names& paths, const InputOptions& typed, const LookOptions& look,
                                   const InputFiles& files);

}  // namespace tonemill
