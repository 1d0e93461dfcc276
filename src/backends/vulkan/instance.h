#pragma once

#include <volk.h>

#include <atomic>

#include "backends/vulkan/gpu.h"
#include "tonemill/message.h"

namespace tonemill::vulkan {

/// Throws for any result but success, and says what a lost device or exhausted memory means.
void check(VkResult result, const char* doing);

/// A Vulkan structure with only its type set.
template <class Info>
Info info_of(VkStructureType type) {
  Info info{};
  info.sType = type;
  return info;
}

struct Candidate {
  VkPhysicalDevice device;
  GpuDescription description;
  VkPhysicalDeviceProperties properties;
  std::uint32_t queue_family;
  bool has_timestamps;
};

const std::vector<Candidate>& candidates();
const Candidate& chosen_candidate(const std::string& wanted_gpu);

inline const Remedy use_the_cpu{"use", {"backend", "cpu"}};

inline std::atomic<int> validation_messages = 0;

}  // namespace tonemill::vulkan
