#pragma once

#include <map>

#include "engine/input_files.h"
#include "look/look.h"

namespace tonemill {

/// The built-in looks, as they are offered in place of the one in hand.
class Gallery {
 public:
  struct Offer {
    Look look;
    int stops;  ///< The exposure that it needs to show an ordinary render, and has been given.
  };

  /// The user's own exposure stays. `started_from` names the file or built-in look that `current` was.
  Offer offer(const std::string& name, const Look& current, const std::string& started_from);

 private:
  int stops_for(const std::string& name);
  std::optional<Step> own_exposure(const Look& look, const std::string& started_from);

  std::map<std::string, int> stops_;
};

}  // namespace tonemill
