#pragma once

// The files that the page asks for. None is replaced unless the request names it.

#include "protocol/previewer.h"
#include "protocol/task.h"
#include "protocol/workspace.h"

namespace tonemill::page {

/// As a look file, Corona's settings or a game's draw parameters, by the end of the name.
Written save_look(const SaveRequest& request, const Workspace& workspace, const InputFiles& files);

Written write_table(const TableRequest& request, const Sitting& sitting, const InputFiles& files);

/// Starts them as a task, unless a file is in the way.
Written export_pictures(const ExportRequest& request, const Workspace& workspace, const Session& session,
                        Task& task);

/// One that renders the picture as it is shown.
std::string command_for(const Shown& shown, const Workspace& workspace, const InputFiles& files);

}  // namespace tonemill::page
