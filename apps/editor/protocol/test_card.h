#pragma once

#include "protocol/workspace.h"

namespace tonemill {

/// Something to look at until an image is opened: greys and hues over sixteen stops. Returns its path.
std::string write_test_card(Workspace& workspace);

}  // namespace tonemill
