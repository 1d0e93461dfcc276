#include "protocol/wording.h"

#include <map>

namespace tonemill {
namespace {

std::optional<std::string> control_for(const Option& option) {
  static const std::map<std::string, std::string> controls{{"input_space", "the Space menu"},
                                                           {"layer", "the Layer menu"},
                                                           {"white_nits", "SDR white"},
                                                           {"folder", "tonemill edit --folder"}};
  if (option.name == "exposure")
    return option.value == "auto" ? "the stage auto_exposure" : "the stage exposure";
  if (option.name == "look" && !option.value.empty()) return "the look " + option.value;
  const auto found = controls.find(option.name);
  return found != controls.end() ? std::optional(found->second) : std::nullopt;
}

}  // namespace

std::string worded_for_page(const Message& message) { return message.worded(control_for); }

Names worded_for_page(const Notes& notes) {
  Names lines;
  for (const Note& note : notes) lines.push_back(worded_for_page(note.message));
  return lines;
}

}  // namespace tonemill
