#include <algorithm>

#include "api/inside.h"

namespace tonemill::api {

Message fit_for(OptionNames options, Message message) {
  const auto is_lacking = [&](const Option& option) { return std::ranges::count(options, option.name) == 0; };
  std::erase_if(message.remedies, [&](const Remedy& remedy) { return is_lacking(remedy.option); });
  if (message.about && is_lacking(*message.about)) {
    if (!message.about->value.empty()) message.text = message.about->value + ": " + message.text;
    message.about.reset();
  }
  return message;
}

Notes fit_for(OptionNames options, Notes notes) {
  for (Note& note : notes) note.message = fit_for(options, std::move(note.message));
  return notes;
}

}  // namespace tonemill::api
