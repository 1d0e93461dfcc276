#pragma once

#define TONEMILL_SEES_ENGINE

#include "core/image.h"
#include "core/signal.h"
#include "look/look.h"
#include "tonemill/tonemill.h"

namespace tonemill::api {

// Where the public API meets the engine. Here a bare name is the API's, and `tonemill::` leads to the
// engine's.

struct Look::Data {
  tonemill::Look look;
};

/// Whatever `work` throws leaves as an `Error`.
template <class Work>
decltype(auto) guarded(const Work& work) {
  try {
    return work();
  } catch (const Error&) {
    throw;
  } catch (const std::bad_alloc&) {
    fail("out of memory");
  } catch (const std::exception& error) {
    fail("{}", error.what());
  }
}

inline bool holds_codes(const Pixels& pixels) { return pixels.sample <= Sample::u16; }

/// Checked.
Image image_of(const Pixels& pixels);
Signal signal_of(const Pixels& pixels, const std::optional<std::string>& space);
Alpha alpha_of(const Pixels& pixels);

}  // namespace tonemill::api
