#include "api/inside.h"
#include "jobs/export/bake.h"
#include "jobs/export/look_files.h"
#include "jobs/export/shader.h"
#include "look/look_file.h"
#include "stages/catalogue.h"

namespace tonemill::api {
namespace {

/// On a copy, so that a failure changes nothing. Errors name `subject`.
template <class Change>
void change(std::shared_ptr<const GivenLook>& data, const std::string& subject, const Change& make) {
  const auto changed = std::make_shared<GivenLook>(*data);
  guarded({}, [&] { Origin{excerpt(subject), Error::Kind::wrong_call}.blame([&] { make(*changed); }); });
  data = changed;
}

void move_to(tonemill::Look& look, const std::string& id, std::size_t index) {
  const auto now = static_cast<std::size_t>(&look.step(id) - look.steps.data());
  if (index >= look.steps.size()) fail("the places are 0 to {}, not {}", look.steps.size() - 1, index);
  if (index != now)
    look.move(id, index < now ? Side::before : Side::after, std::string(look.steps[index].id));
}

Names lines_of(const Notes& notes) {
  Names lines;
  for (const Note& note : notes) lines.push_back(note.message.worded());
  return lines;
}

}  // namespace

std::vector<StageInfo> stages() {
  std::vector<StageInfo> all;
  for (const Stage& stage : catalogue()) {
    StageInfo& info =
        all.emplace_back(StageInfo{stage.type, stage.summary, name_of(stage.fidelity), stage.source, {}});
    for (const Parameter& each : stage.parameters) {
      info.parameters.push_back({each.name,
                                 each.describe_values(),
                                 each.initial,
                                 each.unit,
                                 each.help,
                                 {each.legal.low, each.legal.high},
                                 {each.slider.low, each.slider.high},
                                 each.choices});
    }
  }
  return all;
}

std::vector<std::string> looks() { return built_in_look_names(); }

std::string version() { return TONEMILL_VERSION; }

Look::Look() : data_(std::make_shared<GivenLook>(GivenLook{{}, Placing::last})) {}

Look Look::load(const std::string& name) {
  Look look;
  look.data_ = guarded({}, [&] { return tonemill::given(choose_look({.look = name}).look); });
  return look;
}

Look Look::load(const std::vector<std::string>& files, const ImportOptions& options) {
  if (files.empty()) wrong_call("there is no file to load");
  Look look;
  look.data_ = guarded([&] {
    return tonemill::given((files.size() == 1 ? choose_look({.look = files[0], .import = options})
                                              : import_settings(files, options, {}))
                               .look);
  });
  return look;
}

Look Look::parse(const std::string& text, const std::filesystem::path& folder) {
  Look look;
  look.data_ = guarded({}, [&] { return tonemill::given(parse_look(text, "the look", folder)); });
  return look;
}

std::string Look::add(const std::string& stage) {
  std::string id;
  change(data_, stage, [&](GivenLook& own) {
    id = own.look.add_from_text(stage, {"", Error::Kind::wrong_call}, own.placing).id;
  });
  return id;
}

std::string Look::insert(std::size_t index, const std::string& stage) {
  std::string id;
  change(data_, stage, [&](GivenLook& own) {
    id = own.look.add_from_text(stage, {"", Error::Kind::wrong_call}).id;
    move_to(own.look, id, index);
  });
  return id;
}

void Look::move(const std::string& id, std::size_t index) {
  change(data_, id, [&](GivenLook& own) { move_to(own.look, id, index); });
}

void Look::remove(const std::string& id) {
  change(data_, id, [&](GivenLook& own) { own.look.remove(id); });
}

void Look::set(const std::string& name, const Setting& value) {
  const auto* text = std::get_if<std::string>(&value);
  change(data_, name, [&](GivenLook& own) {
    own.look.set_from_text(fmt::format("{}=\"{}\"", name, text != nullptr ? *text : to_text(value)));
  });
}

Setting Look::get(const std::string& name) const {
  return Origin{excerpt(name), Error::Kind::wrong_call}.blame([&]() -> Setting {
    const std::size_t dot = name.rfind('.');
    if (dot == std::string::npos) fail("expected ID.KEY");
    const std::string id = name.substr(0, dot);
    const std::string key = name.substr(dot + 1);
    tonemill::Look look = data_->look.with_day_applied();
    if (key == "enabled") return look.step(id).enabled;
    const Arguments& args = look.arguments_of(id);
    return args.frame_keys().contains(key) ? args.as_typed(key) : args[key];
  });
}

std::vector<std::string> Look::ids() const {
  Names names;
  for (const Step& step : data_->look.steps) names.push_back(step.id);
  return names;
}

std::string Look::text(const std::filesystem::path& folder) const {
  return guarded([&] { return look_as_text(data_->look, folder); });
}

void Look::save(const std::filesystem::path& path, bool overwrite) const {
  guarded({"overwrite"},
          [&] { export_look({.look = {.given = data_}, .output = path, .overwrite = overwrite}); });
}

std::vector<std::string> Look::save_over(const std::filesystem::path& base, const std::filesystem::path& path,
                                         const ImportOptions& options, bool overwrite) const {
  return lines_of(guarded([&] {
    return export_look({{.given = data_, .import = options}, path, base.string(), overwrite});
  }));
}

std::vector<std::string> bake(const Look& look, const std::string& target, const std::filesystem::path& path,
                              std::optional<int> size, bool skip_spatial, bool overwrite,
                              const ExportOptions& more) {
  const OptionNames options{"target",           "size",      "skip_spatial", "overwrite", "shaper",
                            "shaper_primaries", "max_error", "base",         "metered"};
  const BakeJob job{.look = {.given = look.given()},
                    .target = target,
                    .output = path,
                    .size = size,
                    .shaper = more.shaper,
                    .max_error = more.max_error,
                    .pointwise = {skip_spatial || more.skip_spatial, more.metered_stops.value_or(0)},
                    .overwrite = overwrite,
                    .shaper_primaries = more.shaper_primaries,
                    .base = more.base};
  return lines_of(fit_for(options, guarded(options, [&] { return tonemill::bake(job); })));
}

std::string shader_text(const Look& look, const std::string& language, bool uniforms) {
  const PrintedShader printed = guarded({"uniforms"}, [&] {
    return print_shader({{.given = look.given()}, language, "look" + shader_extension(language), uniforms});
  });
  if (!printed.side_files.empty())
    wrong_call("this shader needs files beside it, which text cannot hold; use write_shader");
  return printed.text;
}

void write_shader(const Look& look, const std::string& language, const std::filesystem::path& path,
                  bool uniforms, bool overwrite, const ExportOptions& more) {
  guarded({"uniforms", "overwrite", "size", "skip_spatial", "metered"}, [&] {
    tonemill::write_shader({{.given = look.given()},
                            language,
                            path,
                            uniforms,
                            {more.skip_spatial, more.metered_stops.value_or(0)},
                            overwrite,
                            more.screen_size,
                            more.metered_stops.has_value()});
  });
}

}  // namespace tonemill::api
