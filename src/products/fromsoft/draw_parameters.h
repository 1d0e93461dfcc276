#pragma once

// How the games turn a stack of GPARAM files and an hour into one value for each field.

#include <optional>
#include <string>
#include <vector>

#include "formats/fromsoft/gparam.h"

namespace tonemill {

enum class Game { sekiro, elden_ring };

struct Bank {
  Gparam file;
  double weight = 1;
  std::int32_t value_id = 0;  ///< A field with no rows under it gives those under 0.
};

/// A key this near to the time is taken as it is.
inline constexpr float key_reach_hours = 0.001F;

/// An hour of the clock as a time on the file's own axis.
float time_on_axis(const Gparam& file, float hour);
/// The hours from 0 to 24 at which the file's axis is at that time.
std::vector<double> hours_at(const Gparam& file, float time);

/// The rows that the bank reads of a field.
std::span<const Gparam::Row> rows_in_use(const Bank& bank, const Gparam::Field& field);
/// Whether the games read a group's rows under that id.
bool is_active(const Gparam::Group& group, std::int32_t id);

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
  /// For a name, each one in play with its share, an earlier key's first.
  std::vector<std::pair<double, double>> shares = {};
};

/// `banks` run from the lowest to the highest. None if no bank gives the field.
std::optional<MergedField> merge_field(Game game, const std::vector<Bank>& banks, const FieldName& name,
                                       float hour);

}  // namespace tonemill
