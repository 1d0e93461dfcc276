#pragma once

#define TONEMILL_SEES_ENGINE

#include <initializer_list>
#include <string_view>

#include "engine/scene.h"
#include "products/look_choice.h"
#include "tonemill/tonemill.h"

namespace tonemill::api {

// Where the public API meets the engine. Here a bare name is the API's, and `tonemill::` leads to the
// engine's.

struct ColourSpace::Data {
  Signal signal;
};

/// Those that a function takes.
using OptionNames = std::initializer_list<std::string_view>;

/// Without the advice that a caller could not follow.
Message fit_for(OptionNames options, Message message);
Notes fit_for(OptionNames options, Notes notes);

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

/// The same for a function with only some of the options.
template <class Work>
decltype(auto) guarded(OptionNames options, const Work& work) {
  try {
    return guarded(work);
  } catch (const Error& error) {
    throw Error(error.kind(), fit_for(options, error.message()));
  }
}

inline bool holds_codes(Sample sample) { return sample <= Sample::u16; }

/// Checked.
Image image_of(const Pixels& pixels);
Scene scene_of(const Pixels& pixels, const InputOptions& options);
/// Nothing if it is the usual one for such samples.
std::optional<ColourSpace> space_of(const Signal& signal, Sample sample);

}  // namespace tonemill::api
