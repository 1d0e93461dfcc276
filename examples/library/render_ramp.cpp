// Renders a ramp of warm light through GT7, from one buffer into another, and writes ramp.png.

#include <tonemill/tonemill.h>

#include <cmath>
#include <iostream>

int main() try {
  using tonemill::Pixels;
  using tonemill::Sample;
  constexpr int width = 512;
  constexpr int height = 64;
  std::vector<float> light;
  for (int i = 0; i < width * height; ++i) {
    const float level = std::exp2(static_cast<float>(i % width) / 32 - 10);
    light.insert(light.end(), {level, level / 2, level / 8});
  }

  tonemill::Look look = tonemill::Look::load("gt7");
  look.set("exposure.stops", 0.5);
  const tonemill::PreparedLook prepared(look);

  std::vector<std::uint8_t> codes(light.size());
  const Pixels picture = Pixels::interleaved(codes.data(), width, height, 3, Sample::u8);
  prepared.render(Pixels::interleaved(light.data(), width, height, 3, Sample::f32), picture);
  tonemill::write_image("ramp.png", picture);

  try {
    look.set("exposure.stop", 1.0);
  } catch (const tonemill::Error& error) {
    std::cout << "As expected: " << error.what() << '\n';
  }
  return 0;
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
