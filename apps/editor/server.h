#pragma once

#include "jobs/console.h"
#include "jobs/editor/editor.h"

namespace tonemill {

struct ServerJob {
  EditorJob editor = {};
  int port = 0;
  bool no_browser = false;
};

/// Prints the page's address, and serves it on loopback until the user interrupts.
void serve_editor(const ServerJob& job, const Console& console);

}  // namespace tonemill
