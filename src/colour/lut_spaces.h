#pragma once

#include <functional>
#include <optional>

#include "core/lut.h"
#include "core/signal.h"
#include "graph/value.h"

namespace tonemill {

/// An encoding that a table's input or output can be in.
struct LutSpace {
  std::function<Value(const Value& linear)> encode;
  std::function<Value(const Value& codes)> decode;
  std::optional<Primaries> primaries = {};  ///< If the encoding comes with some.
  std::optional<Transfer> transfer = {};    ///< If a picture can be in it.
  bool is_for_scenes = false;               ///< Whether a table that takes it is usually a tone mapper.
};

Names lut_space_names();

/// `light` gives PQ and HLG their units. `shaper` is what the name "log" means.
LutSpace lut_space(const std::string& name, const Signal& light, const Lut::Log& shaper);

}  // namespace tonemill
