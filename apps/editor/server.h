#pragma once

#include "protocol/editor.h"

namespace tonemill {

struct ServerJob {
  page::EditorJob editor = {};
  int port = 0;
  bool no_browser = false;
  bool prints_protocol = false;  ///< And serves nothing.
};

/// Serves the page on loopback until the user interrupts or, if it was started with no image, closes the last
/// page. `announce` gets its address.
void serve_editor(const ServerJob& job, const std::function<void(const std::string&)>& announce);

}  // namespace tonemill
