// The compiled half of the Python package. tonemill/__init__.py is the half that users see.

#include <pybind11/pybind11.h>
#include <pybind11/stl.h>
#include <pybind11/stl/filesystem.h>

#include <algorithm>
#include <array>
#include <limits>

#include "tonemill/tonemill.h"

namespace py = pybind11;
namespace api = tonemill::api;

namespace {

/// By the buffer protocol, which is the same in every NumPy.
api::Pixels pixels_of(const py::buffer_info& buffer) {
  constexpr std::array<std::string_view, 5> formats{"B", "H", "e", "f", "d"};
  const auto* format =
      std::ranges::find(formats, buffer.format.substr(buffer.format.starts_with('=') ? 1 : 0));
  if (format == formats.end() || buffer.ndim != 3) {
    throw tonemill::Error(tonemill::Error::Kind::wrong_call,
                          "an image is height x width x channels of uint8, uint16, float16, float32 or "
                          "float64, in this machine's byte order");
  }
  const auto side = [&](int axis) {
    return static_cast<int>(std::min<py::ssize_t>(buffer.shape[axis], std::numeric_limits<int>::max()));
  };
  return {buffer.ptr,
          side(1),
          side(0),
          side(2),
          static_cast<api::Sample>(format - formats.begin()),
          buffer.strides[2],
          buffer.strides[1],
          buffer.strides[0]};
}

void bind_catalogue(py::module_& module) {
  py::class_<api::ParameterInfo>(module, "ParameterInfo")
      .def_readonly("name", &api::ParameterInfo::name)
      .def_readonly("values", &api::ParameterInfo::values)
      .def_readonly("default", &api::ParameterInfo::initial)
      .def_readonly("unit", &api::ParameterInfo::unit)
      .def_readonly("help", &api::ParameterInfo::help)
      .def_readonly("legal", &api::ParameterInfo::legal)
      .def_readonly("slider", &api::ParameterInfo::slider)
      .def_readonly("choices", &api::ParameterInfo::choices)
      .def("__repr__", [](const api::ParameterInfo& self) {
        return "<parameter " + self.name + ": " + self.values + ">";
      });
  py::class_<api::StageInfo>(module, "StageInfo")
      .def_readonly("type", &api::StageInfo::type)
      .def_readonly("summary", &api::StageInfo::summary)
      .def_readonly("fidelity", &api::StageInfo::fidelity)
      .def_readonly("source", &api::StageInfo::source)
      .def_readonly("parameters", &api::StageInfo::parameters)
      .def("__repr__", [](const api::StageInfo& self) { return "<stage " + self.type + ">"; });
  module.def("stages", api::stages).def("looks", api::looks).def("version", api::version);
}

}  // namespace

PYBIND11_MODULE(_core, module) {
  using WithoutGil = py::call_guard<py::gil_scoped_release>;
  py::register_exception<tonemill::Error>(module, "Error");
  bind_catalogue(module);

  py::class_<api::Look>(module, "Look")
      .def(py::init<>())
      .def(py::init<const api::Look&>())
      .def_static("load", api::Look::load)
      .def_static("parse", api::Look::parse)
      .def("add", &api::Look::add)
      .def("set", &api::Look::set)
      .def("get", &api::Look::get)
      .def("ids", &api::Look::ids)
      .def("text", &api::Look::text)
      .def("save", &api::Look::save);
  py::class_<api::FrameState>(module, "FrameState")
      .def(py::init<>())
      .def("set", &api::FrameState::set)
      .def("cut", &api::FrameState::cut);
  py::class_<api::PreparedLook>(module, "PreparedLook")
      .def(py::init([](const api::Look& look, const std::string& backend,
                       const std::optional<std::string>& space, bool encode_floats) {
        return api::PreparedLook(look, {backend, space, encode_floats});
      }))
      .def("output_size", &api::PreparedLook::output_size)
      .def("render", [](const api::PreparedLook& self, const py::buffer& input, const py::buffer& output,
                        api::FrameState& state, double dt_seconds) {
        const py::buffer_info from = input.request();
        const py::buffer_info into = output.request(true);
        const py::gil_scoped_release released;
        self.render(pixels_of(from), pixels_of(into), state, dt_seconds);
      });
  py::class_<api::Picture>(module, "Picture", py::buffer_protocol()).def_buffer([](api::Picture& self) {
    const api::Pixels view = self.pixels();
    return py::buffer_info(self.samples.data(), {view.height, view.width, view.channels},
                           {view.row_stride_bytes, view.pixel_stride_bytes, view.channel_stride_bytes});
  });
  module.def("read_image", api::read_image, WithoutGil());
  module.def("write_image", [](const std::filesystem::path& path, const py::buffer& image,
                               const std::optional<std::string>& space, std::optional<int> depth_bits) {
    const py::buffer_info from = image.request();
    const py::gil_scoped_release released;
    api::write_image(path, pixels_of(from), space, depth_bits);
  });
  module.def("bake", api::bake, WithoutGil())
      .def("shader_text", api::shader_text)
      .def("write_shader", api::write_shader);
}
