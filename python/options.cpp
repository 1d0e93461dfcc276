#include "options.h"

#include <pybind11/stl.h>

#include <map>
#include <variant>

namespace py = pybind11;

namespace tonemill::python {
namespace {

using Field = std::variant<std::string*, std::optional<std::string>*, std::vector<std::string>*,
                           std::optional<double>*, std::optional<int>*, std::optional<std::int64_t>*, bool*>;

std::string kind_of(const Field& field) {
  return std::array{"text", "text", "texts", "number", "integer", "integer", "flag"}.at(field.index());
}

std::map<std::string, Field> fields_of(RenderOptions& options) {
  auto& [input, look, output, batch, time, session, further_outputs] = options;
  ImportOptions& imported = look.import;
  return {{"layer", &input.layer},
          {"input_space", &input.input_space},
          {"white_nits", &input.white_nits},
          {"wrap", &input.wrap},
          {"crop", &input.crop},
          {"at", &input.at},
          {"element", &input.element},
          {"samples", &input.samples},
          {"weight", &input.weight},
          {"look", &look.look},
          {"stage", &look.stage},
          {"exposure", &look.exposure},
          {"set", &look.set},
          {"peak_nits", &look.peak_nits},
          {"game", &imported.game},
          {"hour", &imported.hour},
          {"grading", &imported.grading},
          {"value_id", &imported.value_id},
          {"screenshot", &imported.screenshot},
          {"frame", &look.frame},
          {"corona", &imported.corona},
          {"lut_dir", &imported.lut_dir},
          {"skip_missing", &imported.skip_missing},
          {"size", &output.size},
          {"depth", &output.depth},
          {"no_dither", &output.no_dither},
          {"alpha", &output.alpha},
          {"sdr", &output.sdr},
          {"sdr_lut", &output.sdr_lut},
          {"overwrite", &output.overwrite},
          {"quality", &output.quality},
          {"codec", &output.codec},
          {"output_space", &output.output_space},
          {"background", &output.background},
          {"dpi", &output.dpi},
          {"keep_layers", &output.keep_layers},
          {"keep_location", &output.keep_location},
          {"burn_in", &output.burn_in},
          {"watch", &batch.watch},
          {"format", &batch.format},
          {"frames", &batch.frames},
          {"shard", &batch.shard},
          {"resume", &batch.resume},
          {"stills", &batch.stills},
          {"look_copies", &batch.look_copies},
          {"fps", &time.fps},
          {"timecode", &time.timecode},
          {"lock_exposure", &time.lock_exposure},
          {"lock_frame", &time.lock_frame},
          {"cuts", &time.cuts},
          {"to_hour", &time.to_hour},
          {"trace", &time.trace},
          {"readings", &time.readings},
          {"meter_only", &time.meter_only},
          {"backend", &session.backend},
          {"device", &session.device},
          {"threads", &session.threads}};
}

std::optional<std::string> as_keyword(const Option& option) {
  if (!option.value.empty()) return option.name + "='" + option.value + "'";
  RenderOptions options;
  const std::map<std::string, Field> fields = fields_of(options);
  const auto field = fields.find(option.name);
  const bool is_flag =
      field != fields.end() ? std::holds_alternative<bool*>(field->second) : option.name == "skip_spatial";
  return option.name + (is_flag ? "=True" : "=");
}

}  // namespace

RenderOptions render_options(const py::dict& keywords) {
  RenderOptions options;
  const std::map<std::string, Field> fields = fields_of(options);
  for (const auto& keyword : keywords) {
    if (keyword.first.cast<std::string>() == "further_outputs") {
      for (const auto& [name, own] : keyword.second.cast<std::vector<std::pair<std::string, py::dict>>>()) {
        const RenderOptions further = render_options(own);
        options.further_outputs.push_back(
            {name, further.output, further.look.peak_nits, further.batch.format});
      }
      continue;
    }
    const auto take = [&]<class Value>(Value* field) { *field = keyword.second.cast<Value>(); };
    std::visit(take, fields.at(keyword.first.cast<std::string>()));
  }
  return options;
}

py::dict option_kinds() {
  RenderOptions options;
  py::dict kinds;
  for (const auto& [name, field] : fields_of(options)) kinds[py::str(name)] = kind_of(field);
  return kinds;
}

std::string worded(const Message& message) { return message.worded(as_keyword); }

}  // namespace tonemill::python
