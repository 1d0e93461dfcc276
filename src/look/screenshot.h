#pragma once

// A game's look, previewed on the game's own screenshot.

#include <functional>

#include "look/look.h"

namespace tonemill {

/// It undoes the stages that have a day, as far as they can be undone. What then fails to come back through
/// them is added to the look's result, so a look with no change gives the screenshot itself.
class ScreenshotPreview {
 public:
  /// Puts one function of a step into the plan.
  using Run = std::function<void(const Step&, decltype(Stage::build), WorkingPicture&)>;

  /// Whether the scene can be one. A table's or a shader's input can.
  static bool suits(const SceneDescription& scene, bool is_pointwise);

  /// The picture becomes the scene's light.
  ScreenshotPreview(const Look& look, const SceneDescription& scene, WorkingPicture& picture, const Run& run);

  /// Whether the screenshot holds the step's work already.
  [[nodiscard]] bool holds(const Step& step) const;
  /// To be called after each step, whether it ran or not.
  void follow(const Step& step, WorkingPicture& picture) const;

 private:
  double hour_;
  std::string last_id_;
  Signal own_signal_;
  Value remainder_;
};

}  // namespace tonemill
