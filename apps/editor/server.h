#pragma once

#include "protocol/editor.h"

namespace tonemill {

struct ServerJob {
  EditorJob editor = {};
  int port = 0;
  bool no_browser = false;
};

/// Serves the page on loopback until the user interrupts. `announce` gets its address.
void serve_editor(const ServerJob& job, const std::function<void(const std::string&)>& announce);

}  // namespace tonemill
