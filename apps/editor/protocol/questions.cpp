// The list of what the page can ask, from which both the answering and the page's types come.

#include "look/lights.h"
#include "products/look_choice.h"
#include "protocol/editor.h"
#include "protocol/look_data.h"
#include "protocol/panels.h"
#include "stages/catalogue.h"

namespace tonemill::page {
namespace {

LookData changed_look(const ChangeRequest& request) {
  Look look = look_from(request.look);
  if (request.peak_nits == 0.0) look.aim_at_sdr();
  if (request.peak_nits > 0.0 && !look.aim_at_display(*request.peak_nits)) refuse_hdr_display();
  if (request.is_screenshot) look = choose_look({.given = given(look), .import = {.screenshot = true}}).look;
  if (const std::optional<LightInfo>& changed = request.light) {
    std::vector<Light> lights = lights_of(look.input);
    auto own = std::ranges::find(lights, changed->name, &Light::name);
    if (own == lights.end()) own = lights.insert(own, Light());
    *own = {changed->name, changed->intensity, changed->colour, changed->is_on};
    set_lights(look.input, lights);
  }
  return data_of(look);
}

/// A second tone mapper takes the place of the first.
Added with_stage_added(const AddRequest& request) {
  Look look = look_from(request.look);
  const Stage& stage = stage_of_type(request.type);
  const auto is_its_like = [&](const Step& step) {
    return stage.role == Role::tone_mapper && step.enabled && step.stage->role == stage.role &&
           !stage.takes.encoded_too;
  };
  const auto old = std::ranges::find_if(look.steps, is_its_like);
  const std::string old_id = old != look.steps.end() ? old->id : "";
  const std::string id = look.add_from_text(stage.type, {}, Placing::by_role).id;
  read_settings({request.values}, look.step(id).args);
  // After the tone mapper, the output would only convert back.
  if (const std::size_t mapper = look.end_of_scene_light();
      stage.role == Role::primaries && mapper < look.steps.size())
    look.move(id, Side::before, std::string(look.steps[mapper].id));
  if (!old_id.empty()) {
    look.move(id, Side::after, old_id);
    look.step(old_id).enabled = false;
  }
  return {data_of(look), id};
}

std::vector<ParameterInfo> parameters_with_declared(const ParametersRequest& request) {
  Arguments args(stage_of_type(request.type).parameters);
  read_settings({request.values}, args);
  return info_of(args.parameters());
}

struct Question {
  std::string name;
  std::function<Reply(Editor&, const Json&)> answer;
  std::function<std::string(TypeScript&)> types;
};

template <class Request, class Answer, class Call>
Question question_of(const std::string& name, Call call) {
  constexpr bool is_view = std::is_same_v<Answer, View>;
  const auto answer = [call](Editor& editor, const Json& request) {
    if constexpr (is_view) {
      return Reply{.view = call(editor, decoded<Request>(request))};
    } else {
      return Reply{encoded(call(editor, decoded<Request>(request)))
                       .dump(-1, ' ', true, Json::error_handler_t::replace)};
    }
  };
  return {name, answer, [](TypeScript& types) {
            const std::string request = types.type_of<Request>();
            return fmt::format("[{}, {}]", request,
                               types.type_of<std::conditional_t<is_view, ViewFacts, Answer>>());
          }};
}

template <class Request, class Answer>
Question question(const std::string& name, Answer (Editor::*method)(const Request&)) {
  return question_of<Request, Answer>(name, std::mem_fn(method));
}

template <class Request, class Answer>
Question question(const std::string& name, Answer (*function)(const Request&)) {
  return question_of<Request, Answer>(
      name, [function](Editor&, const Request& request) { return function(request); });
}

const std::vector<Question>& questions() {
  static const std::vector<Question> all{question("start", &Editor::start),
                                         question("document", &Editor::document),
                                         question("keep", &Editor::keep),
                                         question("pulse", &Editor::pulse),
                                         question("recent", &Editor::recent),
                                         question("restore", &Editor::restore),
                                         question("list", &Editor::list),
                                         question("pictures", &Editor::pictures),
                                         question("locate", &Editor::locate),
                                         question("example", &Editor::example),
                                         question("open", &Editor::open),
                                         question("choose", &Editor::choose),
                                         question("change", changed_look),
                                         question("addStage", with_stage_added),
                                         question("parameters", parameters_with_declared),
                                         question("points", point_curve),
                                         question("picture", &Editor::picture),
                                         question("view", &Editor::view),
                                         question("thumbnail", &Editor::thumbnail),
                                         question("probe", &Editor::probe),
                                         question("pick", &Editor::pick),
                                         question("curve", &Editor::curve),
                                         question("adapt", &Editor::adapt),
                                         question("command", &Editor::command),
                                         question("save", &Editor::save),
                                         question("exportTable", &Editor::export_table),
                                         question("exportPictures", &Editor::export_pictures),
                                         question("cancel", &Editor::cancel)};
  return all;
}

}  // namespace

Reply Editor::answer(const std::string& what, const Json& request) {
  if (what == "hdrView") return {hdr_view(decoded<ViewRequest>(request))};  // A PNG, not JSON.
  const auto found = std::ranges::find(questions(), what, &Question::name);
  if (found == questions().end()) wrong_call("the editor has no '{}'", excerpt(what));
  return found->answer(*this, request);
}

std::string Editor::typescript() {
  TypeScript types;
  std::string list;
  for (const Question& each : questions()) list += fmt::format("  {}: {};\n", each.name, each.types(types));
  return fmt::format(
      "// Written by `./dev docs` from the structs in ../protocol, which say what each field means.\n\n{}\n"
      "/** Each question's request, and its answer. */\nexport type Questions = {{\n{}}};\n",
      types.declarations(), list);
}

}  // namespace tonemill::page
