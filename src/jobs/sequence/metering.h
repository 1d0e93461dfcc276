#pragma once

#include <memory>
#include <vector>

#include "jobs/sequence/batch.h"

namespace tonemill {

/// A frame, opened and planned.
struct OpenFrame {
  OpenFrame(const Batch& batch, const Item& item);

  PictureJob job;
  Subject subject;
  Pipeline pipeline;
};

/// The first of them that opens, which stands for its sequence. The others' faults are told when they are
/// rendered.
std::unique_ptr<OpenFrame> first_frame(const Batch& batch, const std::vector<Item*>& frames);

/// What the options say, or else the sequence's first frame.
double frames_per_second_of(const OpenFrame& first);

/// Gives each frame of a sequence what depends on the other frames: its meters' readings, the peak of an HDR
/// sequence, and what becomes of alpha. Writes the traces.
void meter_sequences(Batch& batch);

/// The most that any frame's look has.
std::size_t count_meters(const Batch& batch, const std::vector<Item*>& frames, const OpenFrame& first);

}  // namespace tonemill
