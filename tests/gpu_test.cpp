#include "backends/vulkan/device.h"
#include "core/samples.h"
#include "exr_files.h"
#include "jobs/render.h"
#include "look/look_file.h"
#include "support.h"

namespace tonemill::test {
namespace {

class Gpu : public InFolder {
 protected:
  static void make_frame() { write_flat_exr("in.exr", {0.2, 0.4, 3}, 64, 48); }

  static std::string error_of_render() {
    return error_of(
        [] { render({.inputs = {"in.exr"}, .output = "out.png", .look = {.backend = Backend::gpu}}); });
  }
};

TEST_F(Gpu, AnEightKFrameIsPastLavapipesDescriptorLimit) {
  const Extent extent{7680, 4320};
  const Image frame = Image::interleaved(extent, 3, Sample::f16);
  const Image row = random_image({extent.width, 1}, -8, 6);
  for (int y = 0; y < extent.height; ++y) copy_pixels(row, frame.rows(y, 1));
  const Look look = built_in_look("reinhard");
  const Image on_gpu = render_codes(look, frame, Backend::gpu);
  const Image expected = render_codes(look, frame.rows(0, 1), Backend::reference);
  // Each is within half a code of the same value, and dithered by its place.
  for (const int y : {0, extent.height / 2, extent.height - 1})
    EXPECT_LE(largest_difference(on_gpu.rows(y, 1), expected), 2.001 / 255) << y;
  EXPECT_LE(largest_difference(on_gpu, render_codes(look, frame, Backend::cpu)), 1.001 / 255);
  EXPECT_EQ(gpu_times().validation_messages, 0);
}

TEST_F(Gpu, ALiveParameterCompilesNothing) {
  const Image image = random_image({32, 32}, -6, 4);
  const Image first = render_codes(look_of({"exposure stops=0.5", "saturation", "gt7"}), image, Backend::gpu);
  const int pipelines = gpu_times().pipelines;
  const Look brighter = look_of({"exposure stops=1.5", "saturation", "gt7"});
  const Image second = render_codes(brighter, image, Backend::gpu);
  EXPECT_EQ(gpu_times().pipelines, pipelines);
  EXPECT_GT(largest_difference(first, second), 0.1);
  EXPECT_LE(largest_difference(second, render_codes(brighter, image, Backend::reference)), 1.001 / 255);
}

TEST_F(Gpu, TheSunLeavesNoTraceInATablesResult) {
  write_file("grey.cube", "LUT_1D_SIZE 2\n0.3 0.3 0.3\n0.3 0.3 0.3\n");
  const Look look = look_of({"lut file=grey.cube space=reinhard output=linear"});
  on_every_backend([&](Backend backend) {
    EXPECT_THAT(eval(look, {1e8, 1e8, 1e8}, backend), is_near({0.3, 0.3, 0.3}, 1e-6));
  });
}

TEST_F(Gpu, WithNoDriverOnlyTheGpuIsRefused) {
  make_frame();
  const std::string no_driver = "export VK_DRIVER_FILES=$PWD/none.json; ";
  expect_refusal(shell(no_driver + "tonemill render in.exr --backend gpu -o out.png"), 1, "no Vulkan driver");
  EXPECT_EQ(files_here(), Names{"in.exr"});
  EXPECT_THAT(shell(no_driver + "tonemill info --devices").out, HasSubstr("no Vulkan driver"));
  EXPECT_EQ(shell(no_driver + "tonemill render in.exr -o out.png").status, 0);
}

TEST_F(Gpu, DevicesAreListedAndChosen) {
  make_frame();
  EXPECT_THAT(shell("tonemill info --devices").out, HasSubstr("gpu 0  " + gpu_name()));
  EXPECT_EQ(shell("tonemill render in.exr --backend gpu --device 0 -o out.png").status, 0);
  expect_refusal(shell("tonemill render in.exr --backend gpu --device voodoo -o out.png"), 1, "voodoo");
}

TEST_F(Gpu, ALostDeviceLeavesNoFile) {
  make_frame();
  vulkan::Device::get();
  const auto real = std::exchange(vkQueueSubmit, [](VkQueue, std::uint32_t, const VkSubmitInfo*, VkFence) {
    return VK_ERROR_DEVICE_LOST;
  });
  EXPECT_THAT(error_of_render(), HasSubstr("lost"));
  vkQueueSubmit = real;
  EXPECT_EQ(files_here(), Names{"in.exr"});
}

TEST_F(Gpu, ExhaustedMemoryLeavesNoFileAndPasses) {
  make_frame();
  vulkan::Device::get().buffer(12345, vulkan::Memory::host);  // A new size drops the spare buffers.
  const auto real =
      std::exchange(vkAllocateMemory, [](VkDevice, const VkMemoryAllocateInfo*, const VkAllocationCallbacks*,
                                         VkDeviceMemory*) { return VK_ERROR_OUT_OF_DEVICE_MEMORY; });
  EXPECT_THAT(error_of_render(), HasSubstr("memory"));
  vkAllocateMemory = real;
  EXPECT_EQ(files_here(), Names{"in.exr"});
  EXPECT_EQ(error_of_render(), "no error");
  EXPECT_EQ(gpu_times().validation_messages, 0);
}

}  // namespace
}  // namespace tonemill::test
