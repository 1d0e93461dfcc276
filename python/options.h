#pragma once

// Keyword arguments as `RenderOptions`, and options in messages as keyword arguments.

#include <pybind11/pybind11.h>

#include <string>

#include "tonemill/message.h"
#include "tonemill/options.h"

namespace tonemill::python {

/// tonemill/_files.py has made each value text, a number, a flag or a list.
RenderOptions render_options(const pybind11::dict& keywords);

/// Each keyword's kind of value: "text", "texts", "number", "integer" or "flag".
pybind11::dict option_kinds();

std::string worded(const Message& message);

}  // namespace tonemill::python
