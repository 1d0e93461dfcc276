#pragma once

// The Vulkan back end, as the rest of the program sees it. The driver is loaded when it is first needed.

#include "backends/renderer.h"

namespace tonemill {

struct GpuDescription {
  std::string name;
  std::string kind;
  std::string lacks = {};  ///< What keeps us from using it, if anything.
};

/// Best first, with software devices last. Empty with no driver.
std::vector<GpuDescription> list_gpus();

// A GPU is named by its number in that list or a part of its name. With no name, the best is meant.

/// Its whole name. This starts it.
std::string gpu_name(const std::string& gpu = {});

std::unique_ptr<Renderer> make_gpu_renderer(Plan plan, const std::string& gpu);

/// Totals for one GPU. Transfers and computing are by the device's timestamps.
struct GpuTimes {
  double start_up_ms = 0;
  double compile_ms = 0;
  double upload_ms = 0;
  double compute_ms = 0;
  double download_ms = 0;
  int pipelines = 0;
  int validation_messages = 0;  ///< With TONEMILL_VULKAN_VALIDATION set in the environment.
};

GpuTimes gpu_times(const std::string& gpu = {});

}  // namespace tonemill
