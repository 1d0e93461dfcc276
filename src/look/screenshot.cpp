#include "look/screenshot.h"

namespace tonemill {
namespace {

void encode_as_game(WorkingPicture& picture) {
  picture.set_premultiplied(false);
  Signal codes = picture.signal;
  codes.transfer = Transfer::gamma;
  picture.convert_to(codes);
}

}  // namespace

bool ScreenshotPreview::suits(const SceneDescription& scene, bool is_pointwise) {
  if (is_pointwise || !scene.signal) return is_pointwise;
  const Signal& signal = *scene.signal;
  return signal.is_linear() ? signal.referred == Referred::sdr_display : !signal.is_absolute();
}

ScreenshotPreview::ScreenshotPreview(const Look& look, const SceneDescription& scene, WorkingPicture& picture,
                                     const Run& run)
    : hour_(look.hour()), own_signal_{.transfer = Transfer::srgb, .referred = Referred::sdr_display} {
  std::vector<Step> games;
  for (const Step& step : look.steps) {
    if (step.day.empty()) continue;
    last_id_ = step.id;
    Step imported = step.as_imported(hour_);
    imported.id = "the game's " + step.id;
    if (imported.enabled && !holds(step)) games.push_back(imported);
  }
  if (last_id_.empty())
    fail({"start from a game's look, with", {"screenshot"}},
         "the look holds none of a game's own values to undo");

  // A game's codes go to the screen as they are, whatever the file calls them.
  const Signal light = picture.signal;
  if (scene.signal && scene.signal->transfer == Transfer::gamma) own_signal_.transfer = Transfer::gamma;
  picture.set_premultiplied(false);
  picture.convert_to(own_signal_);
  const Value codes = picture.colour = saturate(picture.colour);
  picture.signal.transfer = Transfer::gamma;
  std::for_each(games.rbegin(), games.rend(), [&](const Step& step) {
    if (step.stage->undo != nullptr) run(step, step.stage->undo, picture);
  });
  picture.convert_to(light);

  WorkingPicture again = picture;
  for (const Step& step : games) run(step, step.stage->build, again);
  encode_as_game(again);
  remainder_ = codes - again.colour;
}

bool ScreenshotPreview::holds(const Step& step) const {
  return !step.day.empty() && step.stage->undo == nullptr && step.does_the_same_as(step.as_imported(hour_));
}

void ScreenshotPreview::follow(const Step& step, WorkingPicture& picture) const {
  if (step.id != last_id_) return;
  encode_as_game(picture);
  picture.colour = saturate(picture.colour + remainder_);
  picture.signal.transfer = own_signal_.transfer;
}

}  // namespace tonemill
