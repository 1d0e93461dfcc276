#include "reports.h"

#include <pybind11/stl.h>
#include <pybind11/stl/filesystem.h>

#include "options.h"
#include "tonemill/tonemill.h"

namespace py = pybind11;

namespace tonemill::python {
namespace {

py::object class_named(const char* name) { return py::module_::import("tonemill._reports").attr(name); }

py::object text_or_none(const std::optional<Message>& message) {
  return message ? py::object(to_python(*message)) : py::none();
}

std::optional<Message> failure_of(const Report& report) {
  try {
    api::require_complete(report);
    return std::nullopt;
  } catch (const Error& error) {
    return error.message();
  }
}

}  // namespace

py::str to_python(const Message& message) {
  const std::string line = worded(message);  // A name in it may hold any bytes.
  return py::reinterpret_steal<py::str>(PyUnicode_DecodeUTF8(line.data(), std::ssize(line), "replace"));
}

py::list to_python(const Notes& notes) {
  py::list list;
  for (const Note& note : notes)
    list.append(class_named("Note")(name_of(note.kind), to_python(note.message), note.is_warning()));
  return list;
}

py::object to_python(const FileReport& file) {
  return class_named("FileReport")(name_of(file.status), file.input, file.output, file.frame,
                                   to_python(file.notes), text_or_none(file.failure), file.read,
                                   file.written);
}

py::object to_python(const Report& report) {
  py::list files, gaps;
  for (const FileReport& file : report.files) files.append(to_python(file));
  for (const Gap& gap : report.gaps)
    gaps.append(class_named("Gap")(to_python(Message{gap.sequence}), gap.runs));
  return class_named("Report")(to_python(report.notes), files, gaps, text_or_none(failure_of(report)));
}

}  // namespace tonemill::python
