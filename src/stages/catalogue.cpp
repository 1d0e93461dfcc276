#include "stages/catalogue.h"

#include "core/fail.h"

namespace tonemill {

namespace stages {
#define STAGE(name) Stage name();
#include "stages/catalogue.inc"
#undef STAGE
}  // namespace stages

const std::vector<Stage>& catalogue() {
  static const std::vector<Stage> all{
#define STAGE(name) stages::name(),
#include "stages/catalogue.inc"
#undef STAGE
  };
  return all;
}

const Stage& stage_of_type(std::string_view type) {
  Names types;
  for (const Stage& stage : catalogue()) {
    if (stage.type == lower_case(type)) return stage;
    types.push_back(stage.type);
  }
  fail("unknown stage '{}'; {}", excerpt(type), suggest(type, types));
}

const Stage& general_hdr_stage() { return stage_of_type("hdr_highlights"); }

std::string name_of(Role role) {
  return std::array{"light mix", "exposure",    "scene light", "resize",  "local tone",
                    "primaries", "tone mapper", "grade",       "encoding"}[static_cast<std::size_t>(role)];
}

std::string name_of(Fidelity fidelity) {
  return std::array{"exact", "derived", "approximate"}[static_cast<std::size_t>(fidelity)];
}

}  // namespace tonemill
