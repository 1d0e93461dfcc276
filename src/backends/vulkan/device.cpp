#include "backends/vulkan/device.h"

#include <chrono>
#include <utility>

#include "core/fail.h"

namespace tonemill {
namespace vulkan {
namespace {

using Clock = std::chrono::steady_clock;

double milliseconds_since(Clock::time_point start) {
  return std::chrono::duration<double, std::milli>(Clock::now() - start).count();
}

}  // namespace

Device& Device::get(const std::string& wanted) {
  static std::mutex mutex;
  static auto& started = *new std::map<const Candidate*, Device*>();
  const auto start = Clock::now();
  const Candidate& chosen = chosen_candidate(wanted);
  const std::scoped_lock lock(mutex);
  Device*& device = started[&chosen];
  if (device == nullptr) {
    device = new Device(chosen);
    device->times_.start_up_ms = milliseconds_since(start);
  }
  return *device;
}

Device::Device(const Candidate& chosen) : candidate(chosen) {
  constexpr const char* starting = "starting";
  const float priority = 1;
  const VkDeviceQueueCreateInfo queue{
      VK_STRUCTURE_TYPE_DEVICE_QUEUE_CREATE_INFO, nullptr, 0, candidate.queue_family, 1, &priority};
  auto features =
      info_of<VkPhysicalDeviceVulkan12Features>(VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_2_FEATURES);
  features.bufferDeviceAddress = VK_TRUE;
  const VkDeviceCreateInfo info{
      VK_STRUCTURE_TYPE_DEVICE_CREATE_INFO, &features, 0, 1, &queue, 0, nullptr, 0, nullptr, nullptr};
  check(vkCreateDevice(candidate.device, &info, nullptr, &device), starting);
  vkGetDeviceQueue(device, candidate.queue_family, 0, &queue_);

  const VkCommandPoolCreateInfo pool_info{VK_STRUCTURE_TYPE_COMMAND_POOL_CREATE_INFO, nullptr,
                                          VK_COMMAND_POOL_CREATE_RESET_COMMAND_BUFFER_BIT,
                                          candidate.queue_family};
  VkCommandPool pool = VK_NULL_HANDLE;
  check(vkCreateCommandPool(device, &pool_info, nullptr, &pool), starting);
  const VkCommandBufferAllocateInfo commands{VK_STRUCTURE_TYPE_COMMAND_BUFFER_ALLOCATE_INFO, nullptr, pool,
                                             VK_COMMAND_BUFFER_LEVEL_PRIMARY, 1};
  check(vkAllocateCommandBuffers(device, &commands, &commands_), starting);
  const VkQueryPoolCreateInfo queries{
      VK_STRUCTURE_TYPE_QUERY_POOL_CREATE_INFO, nullptr, 0, VK_QUERY_TYPE_TIMESTAMP, 2, 0};
  if (candidate.has_timestamps) check(vkCreateQueryPool(device, &queries, nullptr, &timestamps_), starting);
  const VkPushConstantRange push{VK_SHADER_STAGE_COMPUTE_BIT, 0, push_bytes};
  const VkPipelineLayoutCreateInfo layout_info{
      VK_STRUCTURE_TYPE_PIPELINE_LAYOUT_CREATE_INFO, nullptr, 0, 0, nullptr, 1, &push};
  check(vkCreatePipelineLayout(device, &layout_info, nullptr, &layout), starting);
}

std::uint32_t Device::memory_type(std::uint32_t allowed, Memory memory) const {
  VkPhysicalDeviceMemoryProperties properties{};
  vkGetPhysicalDeviceMemoryProperties(candidate.device, &properties);
  constexpr VkFlags mappable = VK_MEMORY_PROPERTY_HOST_VISIBLE_BIT | VK_MEMORY_PROPERTY_HOST_COHERENT_BIT;
  const bool on_host = memory == Memory::host;
  for (const VkFlags wanted : {on_host ? mappable | VK_MEMORY_PROPERTY_HOST_CACHED_BIT
                                       : VkFlags{VK_MEMORY_PROPERTY_DEVICE_LOCAL_BIT},
                               mappable}) {
    for (std::uint32_t type = 0; type < properties.memoryTypeCount; ++type) {
      if ((allowed >> type & 1) != 0 && (properties.memoryTypes[type].propertyFlags & wanted) == wanted)
        return type;
    }
  }
  fail("the GPU has no suitable memory");
}

DeviceBuffer Device::allocate(std::size_t size, Memory memory) {
  constexpr const char* doing = "making room for the frame";
  constexpr VkFlags usage = VK_BUFFER_USAGE_STORAGE_BUFFER_BIT | VK_BUFFER_USAGE_TRANSFER_SRC_BIT |
                            VK_BUFFER_USAGE_TRANSFER_DST_BIT | VK_BUFFER_USAGE_SHADER_DEVICE_ADDRESS_BIT;
  DeviceBuffer made{.size = size};
  try {
    const VkBufferCreateInfo info{
        VK_STRUCTURE_TYPE_BUFFER_CREATE_INFO, nullptr, 0, size, usage, VK_SHARING_MODE_EXCLUSIVE, 0, nullptr};
    check(vkCreateBuffer(device, &info, nullptr, &made.buffer), doing);
    VkMemoryRequirements needs{};
    vkGetBufferMemoryRequirements(device, made.buffer, &needs);
    const VkMemoryAllocateFlagsInfo flags{VK_STRUCTURE_TYPE_MEMORY_ALLOCATE_FLAGS_INFO, nullptr,
                                          VK_MEMORY_ALLOCATE_DEVICE_ADDRESS_BIT, 0};
    const VkMemoryAllocateInfo allocation{VK_STRUCTURE_TYPE_MEMORY_ALLOCATE_INFO, &flags, needs.size,
                                          memory_type(needs.memoryTypeBits, memory)};
    check(vkAllocateMemory(device, &allocation, nullptr, &made.memory), doing);
    check(vkBindBufferMemory(device, made.buffer, made.memory, 0), doing);
    if (memory == Memory::host)
      check(vkMapMemory(device, made.memory, 0, VK_WHOLE_SIZE, 0, reinterpret_cast<void**>(&made.mapped)),
            doing);
  } catch (const Error&) {
    destroy(made);
    throw;
  }
  const VkBufferDeviceAddressInfo address{VK_STRUCTURE_TYPE_BUFFER_DEVICE_ADDRESS_INFO, nullptr, made.buffer};
  made.address = vkGetBufferDeviceAddress(device, &address);
  return made;
}

void Device::destroy(const DeviceBuffer& buffer) const {
  vkDestroyBuffer(device, buffer.buffer, nullptr);
  vkFreeMemory(device, buffer.memory, nullptr);
}

SharedBuffer Device::buffer(std::size_t size, Memory memory) {
  if (size >= max_buffer_bytes)
    fail(use_the_cpu, "the frame needs a GPU buffer of {} MiB, past the limit of {}", size >> 20,
         max_buffer_bytes >> 20);
  const std::pair key{std::max<std::size_t>(size, 16), memory};
  const std::scoped_lock lock(spare_mutex_);
  DeviceBuffer taken;
  if (const auto found = spare_.find(key); found != spare_.end()) {
    taken = spare_.extract(found).mapped();
  } else {
    // One frame never leaves more than it used at once. Beyond that, frames have changed size.
    std::size_t spare_bytes = 0;
    for (const auto& [other, spare] : spare_) spare_bytes += spare.size;
    if (spare_bytes > most_bytes_in_use_) {
      for (const auto& [other, spare] : std::exchange(spare_, {})) destroy(spare);
    }
    taken = allocate(key.first, memory);
  }
  bytes_in_use_ += taken.size;
  most_bytes_in_use_ = std::max(most_bytes_in_use_, bytes_in_use_);
  return {new DeviceBuffer(taken), [this, key](const DeviceBuffer* freed) {
            const std::unique_ptr<const DeviceBuffer> owner(freed);
            const std::scoped_lock returning(spare_mutex_);
            spare_.emplace(key, *freed);
            bytes_in_use_ -= freed->size;
          }};
}

VkPipeline Device::new_pipeline(std::span<const std::uint32_t> spirv, VkPipelineLayout with_layout) const {
  const VkShaderModuleCreateInfo module{VK_STRUCTURE_TYPE_SHADER_MODULE_CREATE_INFO, nullptr, 0,
                                        4 * spirv.size(), spirv.data()};
  auto info = info_of<VkComputePipelineCreateInfo>(VK_STRUCTURE_TYPE_COMPUTE_PIPELINE_CREATE_INFO);
  info.stage = {VK_STRUCTURE_TYPE_PIPELINE_SHADER_STAGE_CREATE_INFO,
                nullptr,
                0,
                VK_SHADER_STAGE_COMPUTE_BIT,
                VK_NULL_HANDLE,
                "main",
                nullptr};
  info.layout = with_layout;
  check(vkCreateShaderModule(device, &module, nullptr, &info.stage.module), "compiling");
  VkPipeline made = VK_NULL_HANDLE;
  const VkResult result = vkCreateComputePipelines(device, VK_NULL_HANDLE, 1, &info, nullptr, &made);
  vkDestroyShaderModule(device, info.stage.module, nullptr);
  check(result, "compiling");
  return made;
}

VkPipeline Device::pipeline(const std::string& glsl) {
  const std::scoped_lock lock(mutex_);
  if (const auto found = pipelines_.find(glsl); found != pipelines_.end()) return found->second;
  const auto start = Clock::now();
  VkPipeline made = new_pipeline(compile_glsl(glsl), layout);
  times_.compile_ms += milliseconds_since(start);
  ++times_.pipelines;
  return pipelines_[glsl] = made;
}

void Device::barrier(VkCommandBuffer commands) {
  constexpr VkFlags stages = VK_PIPELINE_STAGE_COMPUTE_SHADER_BIT | VK_PIPELINE_STAGE_TRANSFER_BIT;
  const VkMemoryBarrier all{VK_STRUCTURE_TYPE_MEMORY_BARRIER, nullptr, VK_ACCESS_MEMORY_WRITE_BIT,
                            VK_ACCESS_MEMORY_READ_BIT | VK_ACCESS_MEMORY_WRITE_BIT};
  vkCmdPipelineBarrier(commands, stages, stages | VK_PIPELINE_STAGE_HOST_BIT, 0, 1, &all, 0, nullptr, 0,
                       nullptr);
}

void Device::run(double GpuTimes::*total, const std::function<void(VkCommandBuffer)>& record) {
  constexpr const char* doing = "rendering";
  const std::scoped_lock lock(mutex_);
  const VkCommandBufferBeginInfo begin{VK_STRUCTURE_TYPE_COMMAND_BUFFER_BEGIN_INFO, nullptr,
                                       VK_COMMAND_BUFFER_USAGE_ONE_TIME_SUBMIT_BIT, nullptr};
  check(vkBeginCommandBuffer(commands_, &begin), doing);
  const bool is_timed = timestamps_ != VK_NULL_HANDLE;
  if (is_timed) vkCmdResetQueryPool(commands_, timestamps_, 0, 2);
  if (is_timed) vkCmdWriteTimestamp(commands_, VK_PIPELINE_STAGE_BOTTOM_OF_PIPE_BIT, timestamps_, 0);
  record(commands_);
  if (is_timed) vkCmdWriteTimestamp(commands_, VK_PIPELINE_STAGE_BOTTOM_OF_PIPE_BIT, timestamps_, 1);
  barrier(commands_);
  check(vkEndCommandBuffer(commands_), doing);
  const VkSubmitInfo submit{
      VK_STRUCTURE_TYPE_SUBMIT_INFO, nullptr, 0, nullptr, nullptr, 1, &commands_, 0, nullptr};
  check(vkQueueSubmit(queue_, 1, &submit, VK_NULL_HANDLE), doing);
  check(vkQueueWaitIdle(queue_), doing);
  std::array<std::uint64_t, 2> ticks{};
  if (is_timed)
    check(vkGetQueryPoolResults(device, timestamps_, 0, 2, sizeof ticks, ticks.data(), sizeof ticks[0],
                                VK_QUERY_RESULT_64_BIT | VK_QUERY_RESULT_WAIT_BIT),
          doing);
  times_.*total +=
      static_cast<double>(ticks[1] - ticks[0]) * candidate.properties.limits.timestampPeriod / 1e6;
}

void Device::copy(double GpuTimes::*total, const DeviceBuffer& from, const DeviceBuffer& to) {
  const VkBufferCopy whole{0, 0, from.size};
  run(total, [&](VkCommandBuffer commands) { vkCmdCopyBuffer(commands, from.buffer, to.buffer, 1, &whole); });
}

GpuTimes Device::times() {
  const std::scoped_lock lock(mutex_);
  times_.validation_messages = validation_messages;
  return times_;
}

}  // namespace vulkan

std::string gpu_name(const std::string& gpu) { return vulkan::Device::get(gpu).candidate.description.name; }
GpuTimes gpu_times(const std::string& gpu) { return vulkan::Device::get(gpu).times(); }

}  // namespace tonemill
