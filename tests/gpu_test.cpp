#include "backends/vulkan/device.h"
#include "core/samples.h"
#include "exr_files.h"
#include "jobs/render.h"
#include "look/look_file.h"
#include "support.h"

namespace tonemill::test {
namespace {

VkResult no_memory(VkDevice, const VkMemoryAllocateInfo*, const VkAllocationCallbacks*, VkDeviceMemory*) {
  return VK_ERROR_OUT_OF_DEVICE_MEMORY;
}

class Gpu : public InFolder {
 protected:
  static void make_frame() { write_flat_exr("in.exr", {0.2, 0.4, 3}, 64, 48); }

  static std::string error_of_render() {
    return error_of([] { render({{"in.exr"}, "out.png", {.session = {"gpu"}}}); });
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

TEST_F(Gpu, WhatTheTablesDoNotHoldTakesTheExactWay) {
  const std::array<double, 9> odd{NAN, HUGE_VAL, -HUGE_VAL, 1e30, -1, 0, 1e-12, 1e9, 0.3};
  const Image image = image_of({81, 9}, [&](int x, int y) {
    return Triple{odd[x % 9], odd[x / 9] / 3, odd[y] / 7};
  });
  const Look look = look_of({"hable", "gt7"});
  EXPECT_LE(largest_difference(render_codes(look, image, Backend::gpu),
                               render_codes(look, image, Backend::reference)),
            1.001 / 255);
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

TEST_F(Gpu, LaterFramesAllocateNothing) {
  const Look look = built_in_look("elden-ring");
  const Image image = random_image({200, 120}, -6, 4);
  for (int warming = 0; warming < 2; ++warming) render_codes(look, image, Backend::gpu);
  const auto real = std::exchange(vkAllocateMemory, no_memory);
  EXPECT_EQ(error_of([&] { render_codes(look, image, Backend::gpu); }), "no error");
  vkAllocateMemory = real;
}

TEST_F(Gpu, WhatIsKeptBetweenFramesFollowsThePictureAndTheParameters) {
  const Extent extent{96, 64};
  const Image first = random_image(extent, -6, 4);
  const Image second = impulse(extent, 2, 3);
  const Plan plan = Pipeline(look_of({"corona.bloom_glare"}), {extent}, {Target()}).planned().plan;
  const auto gpu = make_renderer(Backend::gpu, plan);
  const auto reference = make_renderer(Backend::reference, plan);
  const Image got = Image::interleaved(extent, 3, Sample::f32);
  const Image expected = Image::interleaved(extent, 3, Sample::f32);
  for (const auto& [image, scale] : {std::pair{first, 1.0}, {second, 1.0}, {first, 0.8}}) {
    std::vector<double> uniforms = plan.uniforms;
    for (double& uniform : uniforms) uniform *= scale;
    for (const auto& [renderer, into] : {std::pair{gpu.get(), got}, {reference.get(), expected}}) {
      const auto frame = renderer->new_frame({source_of(image)});
      frame->prepare(renderer->result_layer(), uniforms);
      frame->render_all(renderer->result_layer(), into);
    }
    EXPECT_LT(largest_difference(got, expected), 1e-4);
  }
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
  write_flat_exr("in.exr", {0.2, 0.4, 3}, 73, 59);  // No other test leaves spare buffers of this size.
  vulkan::Device::get();
  const auto real = std::exchange(vkAllocateMemory, no_memory);
  EXPECT_THAT(error_of_render(), HasSubstr("memory"));
  vkAllocateMemory = real;
  EXPECT_EQ(files_here(), Names{"in.exr"});
  EXPECT_EQ(error_of_render(), "no error");
  EXPECT_EQ(gpu_times().validation_messages, 0);
}

}  // namespace
}  // namespace tonemill::test
