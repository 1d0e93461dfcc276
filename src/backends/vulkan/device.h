#pragma once

#include <functional>
#include <map>
#include <mutex>

#include "backends/vulkan/instance.h"

namespace tonemill::vulkan {

/// Shaders reach buffers by address, so no descriptor limits their size.
struct DeviceBuffer {
  VkBuffer buffer = VK_NULL_HANDLE;
  VkDeviceMemory memory = VK_NULL_HANDLE;
  VkDeviceAddress address = 0;
  std::size_t size = 0;
  std::byte* mapped = nullptr;
};

using SharedBuffer = std::shared_ptr<const DeviceBuffer>;

enum class Memory { device, host };

/// Shaders index bytes in 32 bits on some drivers.
inline constexpr std::size_t max_buffer_bytes = std::size_t{4} << 30;

class Device {
 public:
  /// Each is started on first use and then kept, since drivers do not all survive being stopped.
  static Device& get(const std::string& wanted = {});

  /// Freed buffers are kept for the next frame of the same size.
  SharedBuffer buffer(std::size_t size, Memory memory);

  /// For a compute shader whose push constants are `push_bytes` long at most. Cached by its text.
  VkPipeline pipeline(const std::string& glsl);
  static constexpr std::uint32_t push_bytes = 128;

  /// For the caller to destroy.
  [[nodiscard]] VkPipeline new_pipeline(std::span<const std::uint32_t> spirv,
                                        VkPipelineLayout with_layout) const;

  /// Records, submits and waits. The device's time is added to `total`.
  void run(double GpuTimes::*total, const std::function<void(VkCommandBuffer)>& record);
  void copy(double GpuTimes::*total, const DeviceBuffer& from, const DeviceBuffer& to);

  /// Makes all earlier writes visible to all that follows, the host included.
  static void barrier(VkCommandBuffer commands);

  [[nodiscard]] std::uint32_t memory_type(std::uint32_t allowed, Memory memory) const;
  GpuTimes times();

  const Candidate& candidate;
  VkDevice device = VK_NULL_HANDLE;
  VkPipelineLayout layout = VK_NULL_HANDLE;

 private:
  explicit Device(const Candidate& chosen);
  DeviceBuffer allocate(std::size_t size, Memory memory);
  void destroy(const DeviceBuffer& buffer) const;

  VkQueue queue_ = VK_NULL_HANDLE;
  VkCommandBuffer commands_ = VK_NULL_HANDLE;
  VkQueryPool timestamps_ = VK_NULL_HANDLE;
  std::mutex mutex_;
  std::map<std::string, VkPipeline> pipelines_;
  std::mutex spare_mutex_;
  std::multimap<std::pair<std::size_t, Memory>, DeviceBuffer> spare_;
  std::size_t bytes_in_use_ = 0;
  std::size_t most_bytes_in_use_ = 0;
  GpuTimes times_;
};

std::vector<std::uint32_t> compile_glsl(const std::string& compute_shader);

}  // namespace tonemill::vulkan
