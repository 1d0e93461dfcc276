#pragma once

// One subject into one file, with whatever its format needs beside the look.

#include "jobs/picture.h"

namespace tonemill {

/// Adds to the report what it wrote, which is nothing if the file is up to date.
void deliver(const PictureJob& job, Subject subject, const Destination& destination,
             const OutputFiles& outputs, FileReport& report);

}  // namespace tonemill
