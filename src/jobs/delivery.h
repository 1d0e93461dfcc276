#pragma once

// One subject into one file, with whatever its format needs beside the look.

#include "jobs/picture.h"

namespace tonemill {

/// Whether the job resumes, and the file was made by the same recipe.
bool is_up_to_date(const PictureJob& job, const Destination& destination, const Provenance& provenance,
                   Ledger& ledger);

/// Adds to the report what it wrote, which is nothing if the file is up to date. If the job has further
/// outputs, `shared` keeps the pixels for them.
void deliver(const PictureJob& job, Subject& shared, const Destination& destination,
             const OutputFiles& outputs, FileReport& report);

}  // namespace tonemill
