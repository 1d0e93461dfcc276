#include "look/look.h"

#include <algorithm>

#include "stages/catalogue.h"

namespace tonemill {
namespace {

std::string_view unquoted(std::string_view text) {
  const bool is_quoted =
      text.size() >= 2 && text.front() == text.back() && (text[0] == '"' || text[0] == '\'');
  return is_quoted ? text.substr(1, text.size() - 2) : text;
}

using Assignment = std::pair<std::string_view, std::string_view>;

/// A value runs to its closing quote or else to the next `key=`, so lists and names may hold spaces.
std::vector<Assignment> parse_assignments(std::string_view text) {
  std::vector<Assignment> result;
  while (!(text = trim(text)).empty()) {
    const std::size_t equals = text.find('=');
    if (equals == std::string_view::npos) fail("expected key=value, not '{}'", excerpt(text));
    const std::string_view key = trim(text.substr(0, equals));
    text = trim(text.substr(equals + 1));
    const bool is_quoted = text.starts_with('"') || text.starts_with('\'');
    std::size_t end = text.find('=', is_quoted ? text.find(text[0], 1) : 0);
    if (end != std::string_view::npos) end = trim(text.substr(0, end)).find_last_of(" \t");
    result.emplace_back(key, unquoted(trim(text.substr(0, end))));
    text.remove_prefix(std::min(end, text.size()));
  }
  return result;
}

void assign(Step& step, std::string_view key, std::string_view value) {
  if (key == "input") {
    step.input = value;
  } else if (key == "enabled") {
    step.enabled = std::get<bool>(step.parameter_of_day(key).parsed(value));
  } else {
    step.args.set_from_text(key, value);
  }
}

}  // namespace

Step& Look::add(std::string_view type, const Origin& origin, const std::string& id) {
  if (steps.size() >= max_stages) fail("a look holds at most {} stages", max_stages);
  const Stage& stage = stage_of_type(type);
  const auto is_taken = [&](const std::string& name) {
    return name == "input" || name == "output" || std::ranges::count(steps, name, &Step::id) > 0;
  };
  if (is_taken(id)) fail("the id '{}' is taken", excerpt(id));
  std::string name = id.empty() ? stage.type : id;
  for (int number = 2; is_taken(name); ++number) name = fmt::format("{}-{}", stage.type, number);
  return steps.emplace_back(Step{&stage, Arguments(stage.parameters), name, origin});
}

Step& Look::add_from_text(std::string_view text, const Origin& origin, Placing placing) {
  text = trim(text);
  const std::string_view type = text.substr(0, text.find_first_of(" \t"));
  std::vector<Assignment> assignments = parse_assignments(text.substr(type.size()));
  const auto id = std::ranges::find(assignments, "id", &Assignment::first);
  Step added = add(type, origin, id != assignments.end() ? std::string(id->second) : "");
  steps.pop_back();
  std::stable_partition(assignments.begin(), assignments.end(),
                        [&](const Assignment& each) { return added.args.is_declaring(each.first); });

  std::optional<std::size_t> index;
  for (const auto& [key, value] : assignments) {
    if (key == "before" || key == "after") {
      if (index) fail("give either before or after, once");
      index = index_of(value) + (key == "after" ? 1 : 0);
    } else if (key != "id") {
      assign(added, key, value);
    }
  }
  if (!index) index = placing == Placing::by_role ? place_by_role(added) : steps.size();
  return insert(std::move(added), *index);
}

std::size_t Look::index_of(std::string_view id) { return &step(id) - steps.data(); }

std::size_t Look::place_by_role(const Step& step) {
  if (step.stage->role == Role::light_mix) return end_of_light_mix();
  if (!step.stage->works_on_scene_light()) {
    if (step.stage->takes.encoded_too) return steps.size();
    // It needs light, so it goes before an encoding that the look ends in.
    const auto last = std::find_if(steps.rbegin(), steps.rend(), [](const Step& each) {
      return each.enabled && each.stage->role == Role::encoding;
    });
    return last != steps.rend() && !last->stage->takes.encoded_too && step.stage->role != Role::encoding
               ? index_of(last->id)
               : steps.size();
  }
  std::size_t index = end_of_scene_light();
  while (index > 0 && steps[index - 1].stage->role == Role::local_tone &&
         step.stage->role != Role::local_tone)
    --index;
  for (const std::string& read :
       {step.input, step.stage->takes_second_picture() ? step.args.text_or("from", "") : ""}) {
    if (!read.empty()) index = std::max(index, index_of(read) + 1);
  }
  return index;
}

Step& Look::place(Step step) {
  const std::size_t index = place_by_role(step);
  return insert(std::move(step), index);
}

Step& Look::insert(Step step, std::size_t index) {
  // Otherwise the next stage would read past it, and it would do nothing.
  if (index < steps.size() && step.input.empty()) std::swap(step.input, steps[index].input);
  return *steps.insert(steps.begin() + static_cast<std::ptrdiff_t>(index), std::move(step));
}

void Look::move(const std::string& id, Side side, const std::string& neighbour) {
  if (index_of(id) == index_of(neighbour)) fail("a stage cannot be moved beside itself");
  Step moved = step(id);
  steps.erase(steps.begin() + static_cast<std::ptrdiff_t>(index_of(id)));
  insert(std::move(moved), index_of(neighbour) + (side == Side::after ? 1 : 0));
}

void Look::remove(const std::string& id) {
  const std::size_t index = index_of(id);
  const auto reader = std::ranges::find(steps, id, &Step::input);
  if (reader != steps.end()) fail("the stage '{}' reads it", reader->id);
  if (index + 1 < steps.size() && steps[index + 1].input.empty()) steps[index + 1].input = steps[index].input;
  steps.erase(steps.begin() + static_cast<std::ptrdiff_t>(index));
}

std::size_t Look::end_of_light_mix() const {
  const auto mixes = [](const Step& each) { return each.stage->role == Role::light_mix; };
  return std::ranges::find_if_not(steps, mixes) - steps.begin();
}

std::size_t Look::end_of_scene_light() const {
  const auto first = [&](const auto& is_wanted) -> std::size_t {
    return std::ranges::find_if(steps, is_wanted) - steps.begin();
  };
  const std::size_t mapped = first([](const Step& each) {
    return each.enabled && (each.stage->role == Role::tone_mapper || each.stage->role == Role::encoding);
  });
  if (mapped < steps.size()) return mapped;
  // With no tone mapper at work, a LUT may be doing that job, or one may be switched on again.
  return first([](const Step& each) {
    return each.stage->role == Role::grade || each.stage->role == Role::tone_mapper;
  });
}

std::optional<double> Look::display_peak_nits() const {
  const auto last = std::find_if(steps.rbegin(), steps.rend(), [](const Step& each) {
    const std::string& key = each.stage->peak_key;
    return each.enabled && !key.empty() && each.args.is_given(key) && each.args.has(key);
  });
  return last != steps.rend() ? std::optional(last->args.number(last->stage->peak_key)) : std::nullopt;
}

Step* Look::step_for_display() {
  const auto mapper = std::find_if(steps.rbegin(), steps.rend(), [](const Step& each) {
    return each.enabled && (each.stage->role == Role::tone_mapper || !each.stage->peak_key.empty());
  });
  if (mapper != steps.rend() && !mapper->stage->peak_key.empty()) return &*mapper;
  // A LUT or a formula may be doing the tone mapper's job.
  const auto grades = [](const Step& each) { return each.enabled && each.stage->role == Role::grade; };
  if (mapper == steps.rend() && (keeps_own_encoding() || std::ranges::none_of(steps, grades))) return nullptr;
  const bool has_own = mapper != steps.rend() && !mapper->stage->hdr_stage.empty();
  return &add(has_own ? mapper->stage->hdr_stage : general_hdr_stage().type, {"", Error::Kind::wrong_call});
}

bool Look::aim_at_display(double peak_nits) {
  Step* mapper = step_for_display();
  if (mapper == nullptr) return false;
  Origin::of({"peak_nits", to_text(peak_nits)}).blame([&] {
    mapper->args.set(mapper->stage->peak_key, peak_nits);
  });

  const Signal encoded{.transfer = transfer_named(output.text_or("encoding", "srgb"))};
  if (encoded.is_absolute() || encoded.is_linear()) return true;
  if (output.text_or("primaries", "") == rec709.name()) output.set("primaries", {});
  if (output.has("depth") && output.integer("depth") == 8) output.set("depth", {});
  output.set("encoding", name_of(Transfer::pq));
  return true;
}

void Look::aim_at_sdr() {
  for (Step& each : steps) {
    if (each.stage == &general_hdr_stage()) each.enabled = false;
    each.args.unset(each.stage->peak_key);
  }
  input.set("gain_map", "display");
  if (!Signal{.transfer = transfer_named(output.text_or("encoding", "srgb"))}.is_absolute()) return;
  for (const char* key : {"encoding", "primaries", "depth"}) output.unset(key);
}

void refuse_hdr_display() {
  wrong_option({"peak_nits"}, "the look has no tone mapper to map to an HDR display with");
}

void Look::set_number(std::string_view name, double value) {
  const Parameter& parameter = parameter_of_uniform(name);
  Arguments& args = arguments_of(name.substr(0, name.rfind('.')));
  const std::size_t bracket = name.find('[', name.rfind('.'));
  if (bracket == std::string_view::npos) {
    args.set(parameter.name, value);
    return;
  }
  Numbers numbers = parameter.kind == Parameter::Kind::numbers ? args.numbers(parameter.name) : Numbers();
  for (std::size_t i = 0; i < numbers.size(); ++i) {
    if (name.substr(bracket) != fmt::format("[{}]", i)) continue;
    numbers[i] = value;
    args.set(parameter.name, numbers);
    return;
  }
  fail("{} has no element {}", parameter.name, excerpt(name.substr(bracket)));
}

void Look::set_from_text(std::string_view assignment) {
  const std::size_t equals = assignment.find('=');
  const std::string_view target = trim(assignment.substr(0, equals));
  const std::size_t dot = target.rfind('.');
  if (equals == std::string_view::npos || dot == std::string_view::npos) fail("expected ID.KEY=VALUE");
  const std::string_view id = target.substr(0, dot);
  const std::string_view key = target.substr(dot + 1);
  const std::string_view value = unquoted(trim(assignment.substr(equals + 1)));
  if (id == "input" || id == "output") return arguments_of(id).set_from_text(key, value);
  assign(step(id), key, value);
}

Step& Look::step(std::string_view id) {
  if (const auto found = std::ranges::find(steps, id, &Step::id); found != steps.end()) return *found;
  Names ids{"input", "output"};
  for (const Step& each : steps) ids.push_back(each.id);
  fail("the look has no stage '{}'; {}", excerpt(id), suggest(id, ids));
}

Arguments& Look::arguments_of(std::string_view id) {
  if (id == "input") return input;
  return id == "output" ? output : step(id).args;
}

const Parameter& Look::parameter_of_uniform(std::string_view name) {
  const std::size_t dot = name.rfind('.');
  return arguments_of(name.substr(0, dot)).parameter(name.substr(dot + 1, name.find('[', dot) - dot - 1));
}

std::size_t Look::live_slot(const Plan& plan, std::string_view name, double value) {
  const auto found = std::ranges::find(plan.uniform_names, name);
  if (found == plan.uniform_names.end())
    wrong_call("'{}' is not a live parameter; {}", name, suggest(name, plan.uniform_names));
  const auto [low, high] = parameter_of_uniform(name).legal;
  if (!(value >= low && value <= high))
    wrong_call("{} is {}, but must be from {} to {}", name, value, low, high);
  return found - plan.uniform_names.begin();
}

Names Look::files() const {
  Names result;
  const auto collect = [&](const Arguments& args) {
    for (const Parameter& parameter : args.parameters()) {
      if (args.holds_path(parameter.name)) result.push_back(args.text(parameter.name));
    }
  };
  for (const Step& each : steps) {
    if (!each.enabled) continue;
    collect(each.args);
    if (!each.day.empty()) collect(each.as_imported(hour()).args);
  }
  collect(output);
  return result;
}

}  // namespace tonemill
