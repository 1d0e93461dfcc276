// libFuzzer's way in. TONEMILL_PARSER names the target.

#include <cstdint>
#include <cstdlib>

#include "core/parallel.h"
#include "targets.h"
#include "tonemill/error.h"

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  static const auto& target = tonemill::test::fuzz_targets().at(std::getenv("TONEMILL_PARSER"));
  static const tonemill::Threads one_thread(1);
  try {
    one_thread.run([&] { target({reinterpret_cast<const char*>(data), size}); });
  } catch (const tonemill::Error&) {  // A refusal is a right answer.
  }
  return 0;
}
