#pragma once

#include "jobs/batch/batch.h"

namespace tonemill {

/// Gives each frame of a sequence what depends on the other frames: its meters' readings, and for HDR
/// screenshots the peak of them all. Writes the traces. Returns whether every frame could be measured.
bool meter_sequences(Batch& batch);

/// Whether `meter_sequences` has a meter to read.
bool has_meters(Batch& batch);

}  // namespace tonemill
