#include "protocol/gallery.h"

#include <algorithm>

#include "engine/showing.h"
#include "look/look_file.h"

namespace tonemill {

int Gallery::stops_for(const std::string& name) {
  if (!stops_.contains(name)) stops_.emplace(name, stops_to_show(built_in_look(name), {}));
  return stops_.at(name);
}

/// The exposure that a look starts with, unless it belongs to that look and would not suit another.
std::optional<Step> Gallery::own_exposure(const Look& look, const std::string& started_from) {
  if (look.steps.empty()) return std::nullopt;
  const Step& first = look.steps[0];
  const bool is_games_unit = first.id == "input-scale";
  if (first.stage->role != Role::exposure || first.stage->takes.primaries || is_games_unit)
    return std::nullopt;
  if (std::ranges::count(built_in_look_names(), started_from) == 0) return first;
  const Look original = built_in_look(started_from);
  const bool is_unchanged =
      !original.steps.empty() && original.steps[0].args.describe() == first.args.describe();
  if (is_unchanged || stops_for(started_from) != 0) return std::nullopt;
  return first;
}

Gallery::Offer Gallery::offer(const std::string& name, const Look& current, const std::string& started_from) {
  Offer offer{built_in_look(name), stops_for(name)};
  std::vector<Step>& steps = offer.look.steps;
  if (offer.stops != 0) expose_for_showing(offer.look, offer.stops);
  std::optional<Step> exposure = own_exposure(current, started_from);
  if (!exposure) return offer;
  if (offer.stops != 0) {
    exposure->id = "input-exposure";
  } else {
    std::erase_if(steps, [&](const Step& step) { return step.id == exposure->id || step.id == "exposure"; });
  }
  steps.insert(steps.begin(), *exposure);
  return offer;
}

}  // namespace tonemill
