#include "stages/tone/hejl.h"
#include "stages/stage.h"

namespace tonemill::stages {

Stage hejl() {
  return {.type = "hejl",
          .summary =
              "Hejl and Burgess-Dawson's filmic curve on each channel, with no offset, as Microsoft's Xbox "
              "sample has it.",
          .source = "Xbox-GDK-Samples, HDRAutoToneMapping",
          .role = Role::tone_mapper,
          .build = [](Context&, const Value& c) { return hejl_burgess_dawson(positive_light(c)); }};
}

}  // namespace tonemill::stages
