#pragma once

#include <optional>
#include <string>

#include "core/signal.h"
#include "graph/matrix.h"
#include "graph/plan.h"
#include "stages/parameter.h"

namespace tonemill {

/// The picture between two stages.
struct Picture {
  Value colour;
  Signal signal;
  Extent extent;
  std::optional<Value> alpha = {};
  bool premultiplied = false;
  /// Rows of samples for each row of pixels, when each sample came as an image of its own.
  int sample_images = 1;
};

/// The files that a look names. Stages read no file themselves.
class Assets {
 public:
  virtual ~Assets() = default;

  /// An image's samples as stored, with no colour management.
  virtual Image image(const std::string& path) = 0;
};

/// What a stage sees while it adds itself to a plan.
struct Context {
  const Arguments& args;  ///< Read from here, a parameter is structural: changing it makes a new plan.
  Picture& picture;
  Plan& plan;
  Assets& assets;
  std::string id;
  std::string pointwise_for;  ///< The job, if it has colours but no picture.

  /// A stage calls this before it uses more than a pixel's colour, with what it uses.
  void needs(std::string_view what) const;

  // Live parameters, which arrive as uniforms.
  [[nodiscard]] Value number(const std::string& name) const;
  [[nodiscard]] Value element(const std::string& name, int index) const;
  [[nodiscard]] Value colour(const std::string& name) const;
  /// From the first three of each row's `row_length` numbers.
  [[nodiscard]] Matrix matrix(const std::string& name, int row_length = 3) const;

  [[nodiscard]] Signal& signal() const { return picture.signal; }
};

}  // namespace tonemill
