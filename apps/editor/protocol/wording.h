#pragma once

// Messages in the page's own terms: its controls by name, and a button for each cure that it has.

#include "core/notes.h"
#include "protocol/messages.h"

namespace tonemill::page {

Remark remark_of(const Message& message);
Remarks remarks_of(const Notes& notes);
/// For the exception that is being handled.
Remark remark_on_failure();

}  // namespace tonemill::page
