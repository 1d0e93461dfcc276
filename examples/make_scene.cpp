// Usage: make-scene OUT.exr [WIDTH]

#include <iostream>

#include "core/fail.h"
#include "sunset.h"

int main(int argc, char** argv) {
  using namespace tonemill;
  try {
    if (argc != 2 && argc != 3) fail("usage: make-scene OUT.exr [WIDTH]");
    const std::int64_t width = argc == 3 ? std::stoi(argv[2]) : 1280;
    write_sunset(argv[1], checked_extent(width, width * 9 / 16), 4, 1);
    return 0;
  } catch (const std::exception& error) {
    std::cerr << "make-scene: " << error.what() << '\n';
    return 1;
  }
}
