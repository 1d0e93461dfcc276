#pragma once

#include <string>
#include <vector>

#include "core/text.h"
#include "tonemill/message.h"

namespace tonemill {

inline Notes notes_of(Note::Kind kind, const Names& lines) {
  Notes notes;
  for (const std::string& line : lines) notes.push_back({kind, {line}});
  return notes;
}

template <class Thing>
void append(std::vector<Thing>& to, const std::vector<Thing>& more) {
  to.insert(to.end(), more.begin(), more.end());
}

}  // namespace tonemill
