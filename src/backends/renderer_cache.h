#pragma once

#include <mutex>

#include "backends/renderer.h"

namespace tonemill {

/// Compiles a plan once for all those that differ from it only in their uniforms, which the caller then puts
/// in the `FrameState`. Any number of threads may ask.
class RendererCache {
 public:
  std::shared_ptr<const Renderer> get(Backend backend, const Plan& plan);

 private:
  std::mutex mutex_;
  Recent<std::string, std::shared_ptr<const Renderer>> recent_{12};
};

}  // namespace tonemill
