#include "stages/stage.h"

namespace tonemill::stages {

Stage matrix() {
  return {.type = "matrix",
          .summary = "Multiplies by a 3 x 3 matrix, then adds an offset.",
          .source = "M c + offset",
          .parameters = {numbers("matrix", {1, 0, 0, 0, 1, 0, 0, 0, 1}, {-1e6, 1e6}, {-2, 2},
                                 "By rows: the first three make red."),
                         numbers("offset", {0, 0, 0}, {-1e6, 1e6}, {-1, 1}, "Added afterwards.")},
          .takes = any_signal,
          .role = Role::grade,
          .build = [](Context& s, const Value& c) { return s.matrix("matrix") * c + s.colour("offset"); }};
}

}  // namespace tonemill::stages
