#include "products/fromsoft/strip_part.h"

#include "products/fromsoft/import.h"

namespace tonemill {

Names take_strips_part(Look& look, LutTarget& target) {
  look = look.with_day_applied();
  look.input.unset("screenshot");
  std::erase_if(look.steps, [](const Step& step) { return !step.enabled; });
  const auto mapper = std::find_if(look.steps.rbegin(), look.steps.rend(),
                                   [](const Step& step) { return step.stage->role == Role::tone_mapper; });
  const auto is_games_cube = [](const Step& step) { return step.stage->type == "fromsoft.grade"; };

  Names left_out;
  std::vector<Step> grades;
  for (auto step = look.steps.begin(); step != look.steps.end(); ++step) {
    if (step->stage->role != Role::tone_mapper && !step->stage->peak_key.empty()) continue;  // For HDR.
    if (step < mapper.base() || (is_games_step(*step) && !is_games_cube(*step))) {
      left_out.push_back(step->id);
    } else {
      grades.push_back(*step);
    }
  }
  if (grades.empty() && !left_out.empty())
    wrong_call(
        "a strip grades what the game's own tone curve gives, and the look has no grade after its tone "
        "mapper");
  look.steps = grades;

  // Any other grade was made on a screenshot, whose codes are read as sRGB.
  if (std::ranges::none_of(grades, is_games_cube)) {
    target.space = name_of(Transfer::srgb);
    target.gives = Signal{.transfer = Transfer::srgb};
  }
  if (left_out.empty()) return {};
  return {"left out, as the game does its own work before the strip and after it: " + join(left_out)};
}

}  // namespace tonemill
