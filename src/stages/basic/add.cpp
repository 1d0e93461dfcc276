#include "core/fail.h"
#include "stages/stage.h"

namespace tonemill::stages {

Stage add() {
  return {.type = "add",
          .summary = "Adds a second picture, such as a light pass, exposed as this one has been.",
          .source = "c + gain · other",
          .parameters =
              second_input_parameters() + Parameters{numbers("gain", {1, 1, 1}, {-1000, 1000}, {0, 4},
                                                             "For each channel of the second picture.")},
          .takes = whole_picture,
          .role = Role::scene_light,
          .build = [](Context& s, const Value& c) {
            const std::optional<Value> other = s.second_input();
            if (!other) fail("name the second picture with file, layer or from");
            return c + s.colour("gain") * *other;
          }};
}

}  // namespace tonemill::stages
