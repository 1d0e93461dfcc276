#pragma once

// Which stage and key each of the games' fields is.

#include "core/text.h"
#include "products/fromsoft/draw_parameters.h"

namespace tonemill {

inline constexpr const char* tone_group = "Tone Map[Yebis]";
inline constexpr const char* grading_group = "ColorGrading[Yebis]";

struct FieldMapping {
  FieldName field;
  std::string stage;  ///< After "fromsoft.".
  std::string key;

  [[nodiscard]] std::string id() const { return "fromsoft." + stage; }
};

const std::vector<FieldMapping>& field_mappings();

/// Off, it is as a LutSourceId of -1.
FieldName grading_switch();

/// Whether a group is one of those that drive the final stage.
bool is_post_processing(const Gparam::Group& group);

/// Those under which such groups have rows, in order.
std::vector<std::int32_t> value_ids_of(const Gparam& file);

}  // namespace tonemill
