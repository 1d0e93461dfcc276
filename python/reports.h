#pragma once

// Reports as the plain objects of tonemill/_reports.py. These need the GIL.

#include <pybind11/pybind11.h>

#include "tonemill/report.h"

namespace tonemill::python {

pybind11::str to_python(const Message& message);
pybind11::list to_python(const Notes& notes);
pybind11::object to_python(const FileReport& file);
pybind11::object to_python(const Report& report);

}  // namespace tonemill::python
