#pragma once

// What Tonemill knows of other people's programs, each behind the same few functions. General code asks every
// product in turn, and names none.

#include <nlohmann/json.hpp>

#include <any>
#include <optional>
#include <string>
#include <vector>

#include "engine/scene.h"
#include "look/look.h"

namespace tonemill {

struct Product;

struct ChosenLook {
  Look look;
  std::string name;
  Notes notes = {};
  std::any settings = {};  ///< What a product made it from, for that product's own use.
  bool was_keyed = false;  ///< By frame, so another frame's look may differ.
  bool is_raw = false;     ///< The picture is data, so this is no look but the display's gamma.
};

/// A picture of a job's sources, with its look. One file can hold several.
struct Subject {
  Scene scene;
  ChosenLook chosen;
  std::string part = {};  ///< What sets its output's name apart, unless it is the main picture.
};

struct ExportedLook {
  std::string bytes;
  Notes notes;
  Names look_files;  ///< Those that the look names.
  bool is_text = false;
};

/// A second picture that goes with a render.
struct Companion {
  Path output;
  Look look;
  Notes notes;
  void (*check_main)(const Signal& delivered);
};

/// An engine or format that a look can be baked for.
struct LutTarget {
  std::string name;
  std::string extension;
  std::vector<int> sizes;  ///< The usual one, then those that it may grow to.
  std::string space;       ///< What its engine feeds it, if that is known.
  std::string layout;      ///< As the `lut` stage names it. Empty for text.
  std::string about;
  std::string how_to_load = {};  ///< {0} is the size.

  /// How its engine reads it.
  enum class Reading { tetrahedral, trilinear, trilinear_without_offset };
  Reading reading = Reading::trilinear;
  bool size_is_the_engines = false;  ///< So it must not grow unasked.
  bool has_fixed_space = false;
  std::optional<Signal> gives = {};  ///< Whatever the look's `[output]` says.
  std::optional<int> code_bits = {};
  void (*set_paper_white)(Look& look, std::optional<double> nits) = nullptr;
  std::string (*own_format)(const Table& cube) = nullptr;
  Names (*remarks)(const Signal& light) = nullptr;
  /// For a table that is only one step of its engine's chain: cuts the look down to that, and says how.
  Names (*take_part)(Look& look, LutTarget& target) = nullptr;
};

using Facts = nlohmann::ordered_json;

/// Every part is optional. An `image` is null where a look is wanted for no picture.
struct Product {
  /// Nothing for sources that are not its own.
  std::optional<std::vector<Subject>> (*open)(const Names& paths, const InputOptions& input,
                                              const LookOptions& look, const InputFiles& files) = nullptr;
  std::optional<ChosenLook> (*own_look)(const ImageFile* image, const ImportOptions& options,
                                        const InputFiles& files) = nullptr;

  bool (*holds_settings)(const Path& path, const std::string& start) = nullptr;
  /// Later files override earlier ones.
  ChosenLook (*import)(const Names& paths, const ImageFile* image, const ImportOptions& options,
                       const InputFiles& files) = nullptr;
  /// Applies its options to a look from anywhere, and refuses those that would have no effect.
  void (*apply_options)(ChosenLook& chosen, const ImageFile* image, const ImportOptions& options) = nullptr;

  Names export_extensions = {};
  /// Over the settings in `base` that a look does not hold.
  ExportedLook (*export_look)(const LookOptions& look, const std::optional<std::string>& base,
                              const Path& output, const InputFiles& files) = nullptr;

  /// For a file of its own that is not an image.
  std::optional<Facts> (*describe_file)(const Path& path, const InputFiles& files) = nullptr;
  void (*describe_image)(const ImageFile& image, Facts& facts) = nullptr;

  std::optional<Companion> (*companion)(const Look& look, const OutputOptions& options) = nullptr;
  std::vector<LutTarget> lut_targets = {};
};

const std::vector<Product>& products();

/// The first answer that a product has to a question.
template <class Answer, class... Parameters, class... Arguments>
std::optional<Answer> ask_products(std::optional<Answer> (*Product::*question)(Parameters...),
                                   const Arguments&... arguments) {
  for (const Product& product : products()) {
    if (product.*question == nullptr) continue;
    if (std::optional<Answer> answer = (product.*question)(arguments...)) return answer;
  }
  return std::nullopt;
}

}  // namespace tonemill
