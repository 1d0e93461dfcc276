#pragma once

#include "jobs/batch/batch.h"

namespace tonemill {

/// Does all that `tonemill render` does. Returns whether every file that was asked for is done.
bool render_batch(const BatchJob& job, const Console& console);

}  // namespace tonemill
