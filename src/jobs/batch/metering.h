#pragma once

#include "jobs/batch/batch.h"

namespace tonemill {

/// Gives each frame of a sequence what depends on the other frames: its meters' readings, and for HDR
/// screenshots the peak of them all. Writes the traces. Returns whether every frame could be measured.
bool meter_sequences(Batch& batch);

struct Metering {
  bool has_peak = false;
  bool has_meters = false;
};

/// What `meter_sequences` would measure.
Metering metering_of(Batch& batch);

}  // namespace tonemill
