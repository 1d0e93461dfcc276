// Times OpenColorIO applying a log shaper and a 33³ LUT, or its ACES 2.0, to a frame, on one thread.
// Usage: ocio-peer FLOATS WIDTH HEIGHT CHANNELS u8|f32 lut|aces2   Prints its version and the milliseconds.

#include <OpenColorIO/OpenColorIO.h>

#include <chrono>
#include <cmath>
#include <fstream>
#include <iostream>
#include <vector>

namespace ocio = OCIO_NAMESPACE;

namespace {

ocio::ConstProcessorRcPtr shaped_lut() {
  const auto shaper = ocio::LogAffineTransform::Create();  // 2^-12 to 2^8.
  shaper->setLogSideSlopeValue({0.05, 0.05, 0.05});
  shaper->setLogSideOffsetValue({0.6, 0.6, 0.6});
  // The entries do not change the time, as long as they are not an identity that could be optimised away.
  const auto lut = ocio::Lut3DTransform::Create(33);
  lut->setValue(16, 16, 16, 0.4F, 0.5F, 0.6F);
  lut->setInterpolation(ocio::INTERP_TETRAHEDRAL);
  const auto group = ocio::GroupTransform::Create();
  group->appendTransform(shaper);
  group->appendTransform(lut);
  return ocio::Config::CreateRaw()->getProcessor(group);
}

ocio::ConstProcessorRcPtr aces2() {
  return ocio::Config::CreateFromFile("ocio://cg-config-v4.0.0_aces-v2.0_ocio-v2.5")
      ->getProcessor("Linear Rec.709 (sRGB)", "sRGB - Display", "ACES 2.0 - SDR 100 nits (Rec.709)",
                     ocio::TRANSFORM_DIR_FORWARD);
}

double milliseconds_for(const std::vector<std::string>& args) {
  const long width = std::stol(args.at(2));
  const long height = std::stol(args.at(3));
  const long channels = std::stol(args.at(4));
  const ocio::BitDepth depth = args.at(5) == "u8" ? ocio::BIT_DEPTH_UINT8 : ocio::BIT_DEPTH_F32;
  std::vector<float> in(width * height * channels, 1);
  std::vector<float> out(in.size());
  std::ifstream file(args[1], std::ios::binary);
  file.exceptions(std::ios::failbit);
  for (long pixel = 0; pixel < width * height; ++pixel)
    file.read(reinterpret_cast<char*>(&in[pixel * channels]), 3 * sizeof(float));

  const auto processor =
      (args.at(6) == "aces2" ? aces2() : shaped_lut())
          ->getOptimizedCPUProcessor(ocio::BIT_DEPTH_F32, depth, ocio::OPTIMIZATION_DEFAULT);
  const ocio::PackedImageDesc from(in.data(), width, height, channels);
  ocio::PackedImageDesc to(out.data(), width, height, channels, depth, ocio::AutoStride, ocio::AutoStride,
                           ocio::AutoStride);
  processor->apply(from, to);
  const auto start = std::chrono::steady_clock::now();
  processor->apply(from, to);
  return std::chrono::duration<double, std::milli>(std::chrono::steady_clock::now() - start).count();
}

}  // namespace

int main(int argc, char** argv) {
  try {
    std::cout << ocio::GetVersion() << ' ' << milliseconds_for({argv, argv + argc});
    return 0;
  } catch (const std::exception& error) {
    std::cerr << error.what() << '\n';
    return 1;
  }
}
