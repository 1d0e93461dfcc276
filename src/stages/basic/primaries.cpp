#include "colour/primaries.h"
#include "stages/stage.h"

namespace tonemill::stages {

Stage primaries() {
  return {
      .type = "primaries",
      .summary = "Converts to other primaries. Colours outside them get negative values.",
      .source = "The primaries' chromaticities, with Bradford adaptation",
      .parameters = {choice("to", "rec709", Primaries::names(), "The primaries that the next stage gets.")},
      .role = Role::primaries,
      .build = [](Context& s, const Value& c) {
        const Primaries from = s.signal().primaries;
        s.signal().primaries = Primaries::named(s.args.text("to"));
        return convert_primaries(c, from, s.signal().primaries);
      }};
}

}  // namespace tonemill::stages
