#pragma once

// Which stage and keys each of Corona's operators and properties is.

#include <string>
#include <vector>

#include "formats/corona/coffi.h"
#include "look/look.h"

namespace tonemill {

struct OperatorMapping {
  struct Field {
    std::string name;
    std::string key;
    std::string type = "flt32";
  };

  enum class Schema {
    seen,     ///< In a real blob.
    assumed,  ///< From scripts that name its fields.
    unknown,
  };

  std::string name;
  std::string stage;  ///< After "corona.".
  Schema schema;
  std::vector<Field> fields = {};
  bool has_switch = true;
};

const std::vector<OperatorMapping>& operator_mappings();

/// By its name or, where the names are only assumed and the count fits, by its place.
const CoronaOperator::Field* field_for(const CoronaOperator& op, const OperatorMapping& mapping,
                                       std::size_t index);

struct PropertyMapping {
  std::string property;
  std::string stage;
  std::string key;
};

/// Those that set the spatial stages and the photographic exposure.
const std::vector<PropertyMapping>& stage_properties();

/// Those from before Corona had a stack. Each sets the first operator of its kind.
const std::vector<PropertyMapping>& flat_properties();

/// The one that a flat key sets, or null.
const Step* step_for_flat(const Look& look, const PropertyMapping& flat);

}  // namespace tonemill
