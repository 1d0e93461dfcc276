#include "shader_runners.h"

#include <cstring>
#include <nlohmann/json.hpp>

#include "backends/vulkan/device.h"

namespace tonemill::test {
namespace {

using vulkan::check;
using vulkan::Device;
using vulkan::info_of;

constexpr const char* running_export = "running an exported shader";

class Texture {
 public:
  explicit Texture(const Image& pixels) {
    Device& gpu = Device::get();
    auto info = info_of<VkImageCreateInfo>(VK_STRUCTURE_TYPE_IMAGE_CREATE_INFO);
    info.imageType = VK_IMAGE_TYPE_2D;
    info.format = VK_FORMAT_R32G32B32A32_SFLOAT;
    info.extent = {static_cast<std::uint32_t>(pixels.extent.width),
                   static_cast<std::uint32_t>(pixels.extent.height), 1};
    info.mipLevels = info.arrayLayers = 1;
    info.samples = VK_SAMPLE_COUNT_1_BIT;
    info.usage = VK_IMAGE_USAGE_SAMPLED_BIT | VK_IMAGE_USAGE_TRANSFER_DST_BIT;
    check(vkCreateImage(gpu.device, &info, nullptr, &image_), running_export);
    VkMemoryRequirements needs{};
    vkGetImageMemoryRequirements(gpu.device, image_, &needs);
    const VkMemoryAllocateInfo allocation{VK_STRUCTURE_TYPE_MEMORY_ALLOCATE_INFO, nullptr, needs.size,
                                          gpu.memory_type(needs.memoryTypeBits, vulkan::Memory::device)};
    check(vkAllocateMemory(gpu.device, &allocation, nullptr, &memory_), running_export);
    check(vkBindImageMemory(gpu.device, image_, memory_, 0), running_export);
    const VkImageSubresourceRange all{VK_IMAGE_ASPECT_COLOR_BIT, 0, 1, 0, 1};
    const VkImageViewCreateInfo view_info{VK_STRUCTURE_TYPE_IMAGE_VIEW_CREATE_INFO,
                                          nullptr,
                                          0,
                                          image_,
                                          VK_IMAGE_VIEW_TYPE_2D,
                                          info.format,
                                          {},
                                          all};
    check(vkCreateImageView(gpu.device, &view_info, nullptr, &descriptor.imageView), running_export);
    const auto nearest = info_of<VkSamplerCreateInfo>(VK_STRUCTURE_TYPE_SAMPLER_CREATE_INFO);
    check(vkCreateSampler(gpu.device, &nearest, nullptr, &descriptor.sampler), running_export);

    const Quads texels = quads_of(pixels);
    const auto staging = gpu.buffer(sizeof(float) * texels.size(), vulkan::Memory::host);
    std::memcpy(staging->mapped, texels.data(), sizeof(float) * texels.size());
    gpu.run(&GpuTimes::upload_ms, [&](VkCommandBuffer commands) {
      const auto change_layout = [&](VkImageLayout from, VkImageLayout to) {
        const VkImageMemoryBarrier barrier{VK_STRUCTURE_TYPE_IMAGE_MEMORY_BARRIER,
                                           nullptr,
                                           VK_ACCESS_MEMORY_WRITE_BIT,
                                           VK_ACCESS_MEMORY_READ_BIT | VK_ACCESS_MEMORY_WRITE_BIT,
                                           from,
                                           to,
                                           VK_QUEUE_FAMILY_IGNORED,
                                           VK_QUEUE_FAMILY_IGNORED,
                                           image_,
                                           all};
        vkCmdPipelineBarrier(commands, VK_PIPELINE_STAGE_ALL_COMMANDS_BIT, VK_PIPELINE_STAGE_ALL_COMMANDS_BIT,
                             0, 0, nullptr, 0, nullptr, 1, &barrier);
      };
      change_layout(VK_IMAGE_LAYOUT_UNDEFINED, VK_IMAGE_LAYOUT_TRANSFER_DST_OPTIMAL);
      const VkBufferImageCopy copy{0, 0, 0, {VK_IMAGE_ASPECT_COLOR_BIT, 0, 0, 1}, {}, info.extent};
      vkCmdCopyBufferToImage(commands, staging->buffer, image_, VK_IMAGE_LAYOUT_TRANSFER_DST_OPTIMAL, 1,
                             &copy);
      change_layout(VK_IMAGE_LAYOUT_TRANSFER_DST_OPTIMAL, descriptor.imageLayout);
    });
  }

  Texture(const Texture&) = delete;
  Texture& operator=(const Texture&) = delete;

  ~Texture() {
    VkDevice device = Device::get().device;
    vkDestroySampler(device, descriptor.sampler, nullptr);
    vkDestroyImageView(device, descriptor.imageView, nullptr);
    vkDestroyImage(device, image_, nullptr);
    vkFreeMemory(device, memory_, nullptr);
  }

  VkDescriptorImageInfo descriptor{VK_NULL_HANDLE, VK_NULL_HANDLE, VK_IMAGE_LAYOUT_GENERAL};

 private:
  VkImage image_ = VK_NULL_HANDLE;
  VkDeviceMemory memory_ = VK_NULL_HANDLE;
};

}  // namespace

Quads quads_of(const Image& image) {
  Quads quads;
  for (int y = 0; y < image.extent.height; ++y) {
    for (int x = 0; x < image.extent.width; ++x) {
      for (int c = 0; c < 4; ++c)
        quads.push_back(c < image.channel_count ? static_cast<float>(image.get(x, y, c)) : 1);
    }
  }
  return quads;
}

Quads run_spirv(const std::string& spirv, const Quads& colours, const std::vector<Image>& textures,
                int row_count) {
  Device& gpu = Device::get();
  const std::size_t bytes = sizeof(float) * colours.size();
  const auto buffer = gpu.buffer(bytes, vulkan::Memory::host);
  std::memcpy(buffer->mapped, colours.data(), bytes);
  const VkDescriptorBufferInfo whole{buffer->buffer, 0, bytes};

  std::vector<std::unique_ptr<Texture>> bound;
  std::vector<VkDescriptorSetLayoutBinding> bindings;
  std::vector<VkDescriptorPoolSize> sizes;
  const auto count = static_cast<std::uint32_t>(textures.size() + 1);
  for (std::uint32_t i = 0; i < count; ++i) {
    const VkDescriptorType type =
        i == 0 ? VK_DESCRIPTOR_TYPE_STORAGE_BUFFER : VK_DESCRIPTOR_TYPE_COMBINED_IMAGE_SAMPLER;
    bindings.push_back({i, type, 1, VK_SHADER_STAGE_COMPUTE_BIT, nullptr});
    sizes.push_back({type, 1});
    if (i > 0) bound.push_back(std::make_unique<Texture>(textures[i - 1]));
  }
  const VkDescriptorSetLayoutCreateInfo set_info{VK_STRUCTURE_TYPE_DESCRIPTOR_SET_LAYOUT_CREATE_INFO, nullptr,
                                                 0, count, bindings.data()};
  VkDescriptorSetLayout set_layout = VK_NULL_HANDLE;
  check(vkCreateDescriptorSetLayout(gpu.device, &set_info, nullptr, &set_layout), running_export);
  const VkDescriptorPoolCreateInfo pool_info{
      VK_STRUCTURE_TYPE_DESCRIPTOR_POOL_CREATE_INFO, nullptr, 0, 1, count, sizes.data()};
  VkDescriptorPool pool = VK_NULL_HANDLE;
  check(vkCreateDescriptorPool(gpu.device, &pool_info, nullptr, &pool), running_export);
  const VkDescriptorSetAllocateInfo allocation{VK_STRUCTURE_TYPE_DESCRIPTOR_SET_ALLOCATE_INFO, nullptr, pool,
                                               1, &set_layout};
  VkDescriptorSet set = VK_NULL_HANDLE;
  check(vkAllocateDescriptorSets(gpu.device, &allocation, &set), running_export);
  for (std::uint32_t i = 0; i < count; ++i) {
    const VkWriteDescriptorSet write{
        VK_STRUCTURE_TYPE_WRITE_DESCRIPTOR_SET,      nullptr, set,    i, 0, 1, bindings[i].descriptorType,
        i > 0 ? &bound[i - 1]->descriptor : nullptr, &whole,  nullptr};
    vkUpdateDescriptorSets(gpu.device, 1, &write, 0, nullptr);
  }

  VkPipelineLayout layout = VK_NULL_HANDLE;
  const VkPipelineLayoutCreateInfo layout_info{
      VK_STRUCTURE_TYPE_PIPELINE_LAYOUT_CREATE_INFO, nullptr, 0, 1, &set_layout, 0, nullptr};
  check(vkCreatePipelineLayout(gpu.device, &layout_info, nullptr, &layout), running_export);
  VkPipeline pipeline =
      gpu.new_pipeline({reinterpret_cast<const std::uint32_t*>(spirv.data()), spirv.size() / 4}, layout);
  gpu.run(&GpuTimes::compute_ms, [&](VkCommandBuffer commands) {
    vkCmdBindPipeline(commands, VK_PIPELINE_BIND_POINT_COMPUTE, pipeline);
    vkCmdBindDescriptorSets(commands, VK_PIPELINE_BIND_POINT_COMPUTE, layout, 0, 1, &set, 0, nullptr);
    vkCmdDispatch(commands, colours.size() / 4 / row_count, row_count, 1);
  });
  vkDestroyPipeline(gpu.device, pipeline, nullptr);

  vkDestroyPipelineLayout(gpu.device, layout, nullptr);
  vkDestroyDescriptorPool(gpu.device, pool, nullptr);
  vkDestroyDescriptorSetLayout(gpu.device, set_layout, nullptr);

  Quads results(colours.size());
  std::memcpy(results.data(), buffer->mapped, bytes);
  return results;
}

std::string web_gpu_page(const std::vector<WebShader>& shaders, const Quads& colours) {
  nlohmann::json job{{"colours", colours}};
  for (const WebShader& shader : shaders) {
    auto textures = nlohmann::json::array();
    for (const Image& texture : shader.textures)
      textures.push_back(
          {{"size", {texture.extent.width, texture.extent.height}}, {"texels", quads_of(texture)}});
    job["shaders"].push_back({{"code", shader.code}, {"textures", textures}});
  }
  return "<script type=module>const job = " + job.dump() + R"(;
try {
  const device = await (await navigator.gpu.requestAdapter()).requestDevice();
  for (const {code, textures} of job.shaders) {
    device.pushErrorScope('validation');
    const size = 4 * job.colours.length, Use = GPUBufferUsage;
    const buffer = device.createBuffer({size, usage: Use.STORAGE | Use.COPY_DST | Use.COPY_SRC});
    const results = device.createBuffer({size, usage: Use.MAP_READ | Use.COPY_DST});
    device.queue.writeBuffer(buffer, 0, new Float32Array(job.colours));
    const pipeline = device.createComputePipeline({layout: 'auto', compute: {module: device.createShaderModule({code})}});
    const views = textures.map(({size, texels}) => {
      const usage = GPUTextureUsage.TEXTURE_BINDING | GPUTextureUsage.COPY_DST;
      const texture = device.createTexture({size, format: 'rgba32float', usage});
      device.queue.writeTexture({texture}, new Float32Array(texels), {bytesPerRow: 16 * size[0]}, size);
      return texture.createView();
    });
    const commands = device.createCommandEncoder(), pass = commands.beginComputePass();
    pass.setPipeline(pipeline);
    [[{buffer}], views].filter(group => group.length).forEach((group, i) => pass.setBindGroup(i, device.createBindGroup(
        {layout: pipeline.getBindGroupLayout(i), entries: group.map((resource, binding) => ({binding, resource}))})));
    pass.dispatchWorkgroups(job.colours.length / 4);
    pass.end();
    commands.copyBufferToBuffer(buffer, 0, results, 0, size);
    device.queue.submit([commands.finish()]);
    const error = await device.popErrorScope();
    await results.mapAsync(GPUMapMode.READ);
    console.log('RESULT ' + (error?.message.replaceAll('\n', ' ') ?? new Float32Array(results.getMappedRange()).join(' ')));
  }
} finally {
  setTimeout(() => window.close(), 200);
}
</script>)";
}

}  // namespace tonemill::test
