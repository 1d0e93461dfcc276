#pragma once

#include "core/text.h"
#include "tonemill/message.h"

namespace tonemill {

/// With those of its remedies that the page has a control for.
std::string worded_for_page(const Message& message);
Names worded_for_page(const Notes& notes);

}  // namespace tonemill
