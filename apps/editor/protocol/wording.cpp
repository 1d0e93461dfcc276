#include "protocol/wording.h"

#include <map>

namespace tonemill::page {
namespace {

std::optional<std::string> control_for(const Option& option) {
  static const std::map<std::string, std::string> controls{{"input_space", "the Space menu"},
                                                           {"layer", "the Layer menu"},
                                                           {"white_nits", "SDR white"},
                                                           {"crop", "the crop"},
                                                           {"size", "Size"},
                                                           {"quality", "Quality"},
                                                           {"output_space", "Colours"},
                                                           {"peak_nits", "HDR"},
                                                           {"shaper", "Input"},
                                                           {"paper_white", "Paper white"},
                                                           {"folder", "tonemill edit --folder"}};
  const auto found = controls.find(option.name);
  return found != controls.end() ? std::optional(found->second) : std::nullopt;
}

bool has_button(const Option& option) {
  if (option.name == "look" || option.name == "exposure") return !option.value.empty();
  return std::ranges::count(words("lut_dir skip_missing grading"), option.name) > 0;
}

}  // namespace

Remark remark_of(const Message& message) {
  Message rest = message;
  Remark remark;
  if (!message.choices.empty() && !message.remedies.empty()) {
    for (const std::string& choice : message.choices)
      remark.cures.push_back({message.remedies[0].option.name, choice});
    rest.remedies.erase(rest.remedies.begin());
  }
  for (const auto& [advice, option] : rest.remedies) {
    if (has_button(option)) remark.cures.push_back({option.name, option.value});
  }
  remark.text = rest.worded(control_for);
  return remark;
}

Remarks remarks_of(const Notes& notes) {
  Remarks remarks;
  for (const Note& note : notes) {
    remarks.push_back(remark_of(note.message));
    remarks.back().is_warning = note.is_warning();
  }
  return remarks;
}

Remark remark_on_failure() {
  Remark remark;
  try {
    throw;
  } catch (const Error& error) {
    remark = remark_of(error.message());
  } catch (const std::bad_alloc&) {
    remark.text = "out of memory";
  } catch (const std::exception& error) {
    remark.text = error.what();
  }
  remark.is_warning = true;
  return remark;
}

}  // namespace tonemill::page
