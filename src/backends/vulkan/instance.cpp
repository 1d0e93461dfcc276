#define VOLK_IMPLEMENTATION
#include "backends/vulkan/instance.h"

#include <algorithm>
#include <cstdio>
#include <cstdlib>

#include "core/fail.h"

namespace tonemill {
namespace vulkan {
namespace {

void report_validation(VkInstance instance) {
  auto info =
      info_of<VkDebugUtilsMessengerCreateInfoEXT>(VK_STRUCTURE_TYPE_DEBUG_UTILS_MESSENGER_CREATE_INFO_EXT);
  info.messageSeverity =
      VK_DEBUG_UTILS_MESSAGE_SEVERITY_WARNING_BIT_EXT | VK_DEBUG_UTILS_MESSAGE_SEVERITY_ERROR_BIT_EXT;
  info.messageType =
      VK_DEBUG_UTILS_MESSAGE_TYPE_VALIDATION_BIT_EXT | VK_DEBUG_UTILS_MESSAGE_TYPE_PERFORMANCE_BIT_EXT;
  info.pfnUserCallback = [](auto, auto, const VkDebugUtilsMessengerCallbackDataEXT* data, void*) -> VkBool32 {
    ++validation_messages;
    fmt::print(stderr, "{}\n", data->pMessage);
    return VK_FALSE;
  };
  VkDebugUtilsMessengerEXT messenger = VK_NULL_HANDLE;
  check(vkCreateDebugUtilsMessengerEXT(instance, &info, nullptr, &messenger), "starting validation");
}

/// Null with no loader or driver. It lives as long as the process: drivers do not all survive being unloaded.
VkInstance create_instance() {
  if (volkInitialize() != VK_SUCCESS || volkGetInstanceVersion() < VK_API_VERSION_1_2) return VK_NULL_HANDLE;
  auto application = info_of<VkApplicationInfo>(VK_STRUCTURE_TYPE_APPLICATION_INFO);
  application.pApplicationName = "tonemill";
  application.apiVersion = VK_API_VERSION_1_2;
  const bool validates = std::getenv("TONEMILL_VULKAN_VALIDATION") != nullptr;
  const char* layer = "VK_LAYER_KHRONOS_validation";
  const char* extension = VK_EXT_DEBUG_UTILS_EXTENSION_NAME;
  const VkInstanceCreateInfo info{VK_STRUCTURE_TYPE_INSTANCE_CREATE_INFO,
                                  nullptr,
                                  0,
                                  &application,
                                  validates ? 1U : 0,
                                  &layer,
                                  validates ? 1U : 0,
                                  &extension};
  VkInstance instance = VK_NULL_HANDLE;
  const VkResult result = vkCreateInstance(&info, nullptr, &instance);
  if (result == VK_ERROR_LAYER_NOT_PRESENT)
    fail("TONEMILL_VULKAN_VALIDATION is set, but the validation layers are not installed");
  if (result != VK_SUCCESS) return VK_NULL_HANDLE;
  volkLoadInstance(instance);
  if (validates) report_validation(instance);
  return instance;
}

Candidate examine(VkPhysicalDevice device) {
  Candidate candidate{device, {}, {}, 0, false};
  vkGetPhysicalDeviceProperties(device, &candidate.properties);
  const std::array kinds{"other", "integrated", "discrete", "virtual", "software"};
  candidate.description = {candidate.properties.deviceName, kinds.at(candidate.properties.deviceType),
                           "Vulkan 1.2 with buffer device addresses"};
  if (candidate.properties.apiVersion < VK_API_VERSION_1_2) return candidate;
  auto newer =
      info_of<VkPhysicalDeviceVulkan12Features>(VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_2_FEATURES);
  VkPhysicalDeviceFeatures2 features{VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_FEATURES_2, &newer, {}};
  vkGetPhysicalDeviceFeatures2(device, &features);
  if (newer.bufferDeviceAddress == VK_FALSE) return candidate;

  std::array<VkQueueFamilyProperties, 32> families{};
  std::uint32_t count = families.size();
  vkGetPhysicalDeviceQueueFamilyProperties(device, &count, families.data());
  const auto* family = std::ranges::find_if(
      families, [](const auto& each) { return (each.queueFlags & VK_QUEUE_COMPUTE_BIT) != 0; });
  candidate.description.lacks = family == families.end() ? "a compute queue" : "";
  candidate.queue_family = family - families.begin();
  candidate.has_timestamps = family != families.end() && family->timestampValidBits > 0;
  return candidate;
}

}  // namespace

void check(VkResult result, const char* doing) {
  if (result == VK_SUCCESS) return;
  if (result == VK_ERROR_DEVICE_LOST)
    fail({"try again, or use", use_the_cpu.option}, "the GPU was lost while {}", doing);
  if (result == VK_ERROR_OUT_OF_DEVICE_MEMORY || result == VK_ERROR_OUT_OF_HOST_MEMORY)
    fail(use_the_cpu, "the GPU ran out of memory while {}", doing);
  fail("Vulkan failed with code {} while {}", static_cast<int>(result), doing);
}

const std::vector<Candidate>& candidates() {
  static const std::vector<Candidate> all = [] {
    std::vector<Candidate> found;
    std::array<VkPhysicalDevice, 64> devices{};
    std::uint32_t count = devices.size();
    VkInstance instance = create_instance();
    if (instance == VK_NULL_HANDLE || vkEnumeratePhysicalDevices(instance, &count, devices.data()) < 0)
      return found;
    std::transform(devices.begin(), devices.begin() + count, std::back_inserter(found), examine);
    std::ranges::stable_sort(found, {}, [](const Candidate& each) {
      return std::array{3, 1, 0, 2, 4}.at(each.properties.deviceType);
    });
    return found;
  }();
  return all;
}

const Candidate& chosen_candidate(const std::string& wanted_gpu) {
  if (candidates().empty()) fail(use_the_cpu, "there is no GPU: no Vulkan driver was found");
  for (const Candidate& candidate : candidates()) {
    const auto& [name, kind, lacks] = candidate.description;
    const bool is_named =
        parse_number(wanted_gpu)
            ? wanted_gpu == std::to_string(&candidate - candidates().data())
            : lower_case(fmt::format("{} {}", name, kind)).find(lower_case(wanted_gpu)) != std::string::npos;
    const bool is_stand_in =
        kind == "software" && wanted_gpu.empty() && candidates()[0].description.kind != "software";
    if (is_named && lacks.empty() && !is_stand_in) return candidate;
  }
  Names names;
  for (const Candidate& candidate : candidates()) names.push_back(candidate.description.name);
  fail("no GPU {}can be used, among {}", wanted_gpu.empty() ? "" : "that matches '" + wanted_gpu + "' ",
       join(names));
}

}  // namespace vulkan

std::vector<GpuDescription> list_gpus() {
  std::vector<GpuDescription> list;
  for (const vulkan::Candidate& candidate : vulkan::candidates()) list.push_back(candidate.description);
  return list;
}

}  // namespace tonemill
