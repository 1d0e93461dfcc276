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

void assign(Arguments& args, std::string_view key, std::string_view value) {
  args.set(key, args.parameter(key).parsed(value));
}

void assign(Step& step, std::string_view key, std::string_view value) {
  if (key == "input") {
    step.input = value;
  } else if (key == "enabled") {
    step.enabled = std::get<bool>(flag("enabled", true, "").parsed(value));
  } else {
    assign(step.args, key, value);
  }
}

}  // namespace

const Parameters& input_parameters() {
  static const Parameters parameters{
      choice("primaries", nullptr, Primaries::names(),
             "What files are converted to. By default, those of the first stage that needs some, or else "
             "rec709."),
      choice("encoding", "linear", transfer_names(),
             "What files are converted to, for a look that starts on encoded values."),
      number("nits_per_unit", reference_white_nits, {1e-3, 1e6}, {80, 400}, "cd/m²",
             "The luminance of linear 1. PQ and HLG files are scaled to it; other files are taken to be in "
             "it.")};
  return parameters;
}

const Parameters& output_parameters() {
  static const Parameters parameters{
      choice("encoding", nullptr, transfer_names(),
             "By default srgb, or pq after an HDR tone mapper. A picture that a stage has encoded is not "
             "encoded again."),
      number("gamma", 2.2, {1, 4}, {1.8, 2.6}, "", "For the gamma encoding."),
      choice("primaries", nullptr, Primaries::names(), "By default rec709, or rec2020 for pq and hlg."),
      choice("dither", "blue-noise", {"blue-noise", "none"},
             "Triangular noise of one step either way, added to the encoded value."),
      file("dither_mask", "A square image whose levels replace our own mask's."),
      flag("dither_extremes", false, "Dither exact black and white too."),
      integer("depth", unset, {8, 16},
              "Bits in a PNG, unless `--depth` is given: 8, 10 or 16. By default 8, or 16 for pq, hlg and "
              "linear.")};
  return parameters;
}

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

void Look::add_from_text(std::string_view text, const Origin& origin) {
  text = trim(text);
  const std::string_view type = text.substr(0, text.find_first_of(" \t"));
  const std::vector<Assignment> assignments = parse_assignments(text.substr(type.size()));
  const auto id = std::ranges::find(assignments, "id", &Assignment::first);
  Step& added = add(type, origin, id != assignments.end() ? std::string(id->second) : "");
  for (const auto& [key, value] : assignments) {
    if (key != "id") assign(added, key, value);
  }
}

void Look::set_from_text(std::string_view assignment) {
  const std::size_t equals = assignment.find('=');
  const std::string_view target = trim(assignment.substr(0, equals));
  const std::size_t dot = target.rfind('.');
  if (equals == std::string_view::npos || dot == std::string_view::npos) fail("expected ID.KEY=VALUE");
  const std::string_view id = target.substr(0, dot);
  const std::string_view key = target.substr(dot + 1);
  const std::string_view value = unquoted(trim(assignment.substr(equals + 1)));
  if (id == "input" || id == "output") return assign(id == "input" ? input : output, key, value);
  assign(step(id), key, value);
}

Step& Look::step(std::string_view id) {
  if (const auto found = std::ranges::find(steps, id, &Step::id); found != steps.end()) return *found;
  Names ids{"input", "output"};
  for (const Step& each : steps) ids.push_back(each.id);
  fail("the look has no stage '{}'; {}", excerpt(id), suggest(id, ids));
}

const Parameter& Look::parameter_of_uniform(std::string_view name) {
  const std::size_t dot = name.rfind('.');
  return step(name.substr(0, dot)).args.parameter(name.substr(dot + 1, name.find('[', dot) - dot - 1));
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
    if (each.enabled) collect(each.args);
  }
  collect(output);
  return result;
}

}  // namespace tonemill
