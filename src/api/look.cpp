#include "api/inside.h"
#include "jobs/bake.h"
#include "jobs/shader.h"
#include "look/look_file.h"
#include "stages/catalogue.h"

namespace tonemill::api {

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

Look::Look() : data_(std::make_shared<Data>()) {}

Look Look::load(const std::string& name) {
  Look look;
  look.data_ = guarded([&] { return std::make_shared<Data>(Data{choose_look({.look = name}).look}); });
  return look;
}

Look Look::parse(const std::string& text, const std::filesystem::path& folder) {
  Look look;
  look.data_ = guarded([&] { return std::make_shared<Data>(Data{parse_look(text, "the look", folder)}); });
  return look;
}

std::string Look::add(const std::string& stage) {
  const auto changed = std::make_shared<Data>(*data_);  // So that a failure changes nothing.
  Origin{excerpt(stage), Error::Kind::wrong_call}.blame([&] {
    changed->look.add_from_text(stage, {"", Error::Kind::wrong_call});
  });
  data_ = changed;
  return changed->look.steps.back().id;
}

void Look::set(const std::string& name, const Setting& value) {
  const auto changed = std::make_shared<Data>(*data_);
  const auto* text = std::get_if<std::string>(&value);
  Origin{excerpt(name), Error::Kind::wrong_call}.blame([&] {
    changed->look.set_from_text(fmt::format("{}=\"{}\"", name, text != nullptr ? *text : to_text(value)));
  });
  data_ = changed;
}

Setting Look::get(const std::string& name) const {
  return Origin{excerpt(name), Error::Kind::wrong_call}.blame([&]() -> Setting {
    const std::size_t dot = name.rfind('.');
    if (dot == std::string::npos) fail("expected ID.KEY");
    const std::string id = name.substr(0, dot);
    const std::string key = name.substr(dot + 1);
    tonemill::Look look = data_->look;
    if (id == "input" || id == "output") return (id == "input" ? look.input : look.output)[key];
    return key == "enabled" ? Setting(look.step(id).enabled) : look.step(id).args[key];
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

void Look::save(const std::filesystem::path& path) const {
  guarded([&] { export_look({.given = data_->look}, {}, path); });
}

std::vector<std::string> bake(const Look& look, const std::string& target, const std::filesystem::path& path,
                              std::optional<int> size, bool skip_spatial) {
  return guarded([&] {
    return tonemill::bake({.look = {.given = look.data().look},
                           .target = target,
                           .output = path,
                           .size = size,
                           .pointwise = {skip_spatial}});
  });
}

std::string shader_text(const Look& look, const std::string& language, bool uniforms) {
  const PrintedShader printed = guarded([&] {
    return print_shader({{.given = look.data().look}, language, "look", uniforms});
  });
  if (!printed.exported.tables.empty())
    wrong_call("the look has tables, which text cannot hold; use write_shader");
  return printed.exported.text;
}

void write_shader(const Look& look, const std::string& language, const std::filesystem::path& path,
                  bool uniforms) {
  guarded([&] { tonemill::write_shader({{.given = look.data().look}, language, path, uniforms}); });
}

}  // namespace tonemill::api
