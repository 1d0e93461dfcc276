#pragma once

// How the games turn a stack of GPARAM files and an hour into one value for each field.

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "formats/fromsoft/gparam.h"

namespace tonemill {

enum class Game { sekiro, elden_ring };

struct Bank {
  Gparam file;
  double weight = 1;
};

enum class FieldKind {
  number,
  count,  ///< An enum or a count: Elden Ring takes the later key, and Sekiro blends.
  flag,   ///< Both take the later key.
  name,   ///< An id, which is never blended.
};

struct FieldName {
  std::string group;
  std::string key;
  FieldKind kind = FieldKind::number;
  std::optional<double> built_in = {};  ///< What a file that hides the banks below it gives, where known.
};

struct MergedField {
  std::vector<double> value;
  /// For a name, each one in play with its share.
  std::map<double, double> shares = {};
};

/// `banks` run from the lowest to the highest. None if no bank gives the field.
std::optional<MergedField> merge_field(Game game, const std::vector<Bank>& banks, const FieldName& name,
                                       float hour);

}  // namespace tonemill
