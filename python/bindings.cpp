// The compiled half of the Python package. The folder tonemill is the half that users see.

#include <pybind11/pybind11.h>
#include <pybind11/stl.h>
#include <pybind11/stl/filesystem.h>

#include <algorithm>
#include <array>
#include <limits>

#include "options.h"
#include "reports.h"
#include "tonemill/tonemill.h"

namespace py = pybind11;
namespace api = tonemill::api;

namespace {

using tonemill::python::to_python;
using Space = std::optional<api::ColourSpace>;
using WithoutGil = py::call_guard<py::gil_scoped_release>;

/// By the buffer protocol's letters, in the order of `Sample`.
constexpr std::array<std::string_view, 5> sample_formats{"B", "H", "e", "f", "d"};

template <class Work>
auto without_gil(const Work& work) {
  const py::gil_scoped_release released;
  return work();
}

[[noreturn]] void refuse_layout() {
  throw tonemill::Error(tonemill::Error::Kind::wrong_call,
                        "an image is height x width x channels of uint8, uint16, float16, float32 or "
                        "float64, in this machine's byte order");
}

api::Sample sample_of(const std::string& format) {
  const auto* found = std::ranges::find(sample_formats, format.substr(format.starts_with('=') ? 1 : 0));
  if (found == sample_formats.end()) refuse_layout();
  return static_cast<api::Sample>(found - sample_formats.begin());
}

/// By the buffer protocol, which is the same in every NumPy.
api::Pixels pixels_of(const py::buffer_info& buffer, const Space& space = {}) {
  if (buffer.ndim != 3) refuse_layout();
  const auto side = [&](int axis) {
    return static_cast<int>(std::min<py::ssize_t>(buffer.shape[axis], std::numeric_limits<int>::max()));
  };
  return {buffer.ptr,        side(1),           side(0),           side(2), sample_of(buffer.format),
          buffer.strides[2], buffer.strides[1], buffer.strides[0], space};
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
  module.def("stages", api::stages)
      .def("looks", api::looks)
      .def("version", api::version)
      .def("use_simd", api::use_simd);
}

void translate_errors() {
  py::register_exception_translator(
      [](std::exception_ptr thrown) {  // NOLINT(performance-unnecessary-value-param)
        try {
          if (thrown) std::rethrow_exception(thrown);
        } catch (const tonemill::Error& error) {
          const py::object made =
              py::module_::import("tonemill._errors")
                  .attr("error_of")(to_python(error.message()), error.message().error_number);
          PyErr_SetObject(py::type::of(made).ptr(), made.ptr());
        }
      });
}

void bind_look(py::module_& module) {
  py::class_<api::Look>(module, "Look")
      .def(py::init<>())
      .def(py::init<const api::Look&>())
      .def_static("load", py::overload_cast<const std::string&>(api::Look::load))
      .def_static("load_all",
                  [](const std::vector<std::string>& files, const py::dict& keywords) {
                    return api::Look::load(files, tonemill::python::render_options(keywords).look.import);
                  })
      .def("save_over",
           [](const api::Look& self, const std::filesystem::path& base, const std::filesystem::path& path,
              const py::dict& keywords, bool overwrite) {
             return self.save_over(base, path, tonemill::python::render_options(keywords).look.import,
                                   overwrite);
           })
      .def_static("parse", api::Look::parse)
      .def("add", &api::Look::add)
      .def("insert", &api::Look::insert)
      .def("move", &api::Look::move)
      .def("remove", &api::Look::remove)
      .def("set", &api::Look::set)
      .def("get", &api::Look::get)
      .def("identity",
           [](const api::Look& self) { return reinterpret_cast<std::uintptr_t>(self.given().get()); })
      .def("ids", &api::Look::ids)
      .def("text", &api::Look::text)
      .def("save", &api::Look::save);
  py::class_<api::ExportOptions>(module, "ExportOptions")
      .def(py::init<std::optional<std::string>, std::optional<std::string>, std::optional<double>,
                    std::optional<std::string>, std::optional<std::string>, std::optional<double>, bool>());
  module.def("bake", api::bake, WithoutGil())
      .def("shader_text", api::shader_text)
      .def("write_shader", api::write_shader);
}

api::PreparedLook prepare(const std::optional<api::Look>& look, bool encode_floats,
                          const py::dict& keywords) {
  const auto [input, looks, output, batch, time, session, further_outputs] =
      tonemill::python::render_options(keywords);
  const api::Options options{session.backend,  input.input_space, encode_floats,   looks.exposure,
                             looks.peak_nits,  input.white_nits,  output.size,     output.alpha,
                             output.no_dither, session.device,    session.threads, input.wrap,
                             looks.stage,      looks.set};
  const py::gil_scoped_release released;
  return look ? api::PreparedLook(*look, options) : api::PreparedLook(options);
}

void bind_arrays(py::module_& module) {
  py::class_<api::ColourSpace>(module, "ColourSpace")
      .def(py::pickle(
          [](const api::ColourSpace& self) { return self.numbers(); },
          [](const std::vector<double>& numbers) { return api::ColourSpace::from_numbers(numbers); }))
      .def("__str__", &api::ColourSpace::describe)
      .def("__repr__", [](const api::ColourSpace& self) { return "<" + self.describe() + ">"; });
  py::class_<api::PreparedLook>(module, "PreparedLook")
      .def(py::init(&prepare))
      .def("is_stale", &api::PreparedLook::is_stale)
      .def("output_for",
           [](const api::PreparedLook& self, const py::buffer& input, const Space& space,
              const std::optional<std::string>& format) {
             const py::buffer_info from = input.request();
             const py::gil_scoped_release released;
             const api::Pixels output = self.output_for(
                 pixels_of(from, space), format ? std::optional(sample_of(*format)) : std::nullopt);
             return std::pair(std::tuple(output.height, output.width, output.channels),
                              sample_formats.at(static_cast<std::size_t>(output.sample)));
           })
      .def("render", [](const api::PreparedLook& self, const py::buffer& input, const Space& space,
                        const py::buffer& output, api::FrameState* state, double dt_seconds) {
        const py::buffer_info from = input.request();
        const py::buffer_info into = output.request(true);
        const api::Result result = without_gil([&] {
          if (state == nullptr) return self.render(pixels_of(from, space), pixels_of(into));
          return self.render(pixels_of(from, space), pixels_of(into), *state, dt_seconds);
        });
        return py::make_tuple(result.pixels.space, to_python(result.notes));
      });
  py::class_<api::FrameState>(module, "FrameState")
      .def(py::init<>())
      .def(py::init<const api::PreparedLook&>())
      .def("set", &api::FrameState::set)
      .def("cut", &api::FrameState::cut);
}

/// Ctrl-C, or an exception from `on_file`, ends the job once the files in hand are done.
py::object render_files(const std::vector<std::filesystem::path>& paths, const std::filesystem::path& output,
                        const std::optional<api::Look>& look, const py::dict& keywords,
                        const py::object& on_file) {
  tonemill::RenderOptions options = tonemill::python::render_options(keywords);
  if (look) options.look.given = look->given();
  std::vector<std::string> sources(paths.size());
  std::ranges::transform(paths, sources.begin(),
                         [](const std::filesystem::path& path) { return path.string(); });

  std::exception_ptr raised;  // Under the GIL.
  const auto call_python = [&](const auto& call) {
    const py::gil_scoped_acquire held;
    try {
      if (!raised) call();
    } catch (const py::error_already_set&) {
      raised = std::current_exception();
    }
    return raised != nullptr;
  };
  const auto check_signals = [] {
    if (PyErr_CheckSignals() != 0) throw py::error_already_set();
  };
  const tonemill::Listener listener{
      .on_file = [&](const tonemill::FileReport& file) { call_python([&] { on_file(to_python(file)); }); },
      .is_interrupted = [&] { return call_python(check_signals); }};
  tonemill::Report report;
  try {
    const py::gil_scoped_release released;
    report = api::render_files(sources, output, options, listener);
  } catch (const tonemill::Error&) {
    if (!raised) throw;
  }
  if (raised) std::rethrow_exception(raised);
  return to_python(report);
}

void bind_files(py::module_& module) {
  py::class_<api::Picture>(module, "Picture", py::buffer_protocol())
      .def_readonly("space", &api::Picture::space)
      .def_property_readonly("notes", [](const api::Picture& self) { return to_python(self.notes); })
      .def_buffer([](api::Picture& self) {
        const api::Pixels view = self.pixels();
        return py::buffer_info(self.samples.data(), {view.height, view.width, view.channels},
                               {view.row_stride_bytes, view.pixel_stride_bytes, view.channel_stride_bytes});
      });
  module.def("read_image", api::read_image, WithoutGil()).def("info_json", api::info_json, WithoutGil());
  module.def("write_image", [](const std::filesystem::path& path, const py::buffer& image,
                               const Space& own_space, const std::optional<std::string>& space,
                               std::optional<int> depth_bits) {
    const py::buffer_info from = image.request();
    return to_python(
        without_gil([&] { return api::write_image(path, pixels_of(from, own_space), space, depth_bits); }));
  });
  module.def("render_files", render_files).def("option_kinds", tonemill::python::option_kinds);
}

}  // namespace

PYBIND11_MODULE(_core, module) {
  translate_errors();
  bind_catalogue(module);
  bind_look(module);
  bind_arrays(module);
  bind_files(module);
}
