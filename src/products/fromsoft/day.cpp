#include "products/fromsoft/day.h"

#include <cmath>
#include <set>

#include "stages/keys.h"

namespace tonemill {
namespace {

constexpr double beside_key_hours = 0.002;
static_assert(key_reach_hours < beside_key_hours && beside_key_hours < jump_width);

constexpr std::size_t max_key_hours = 512;

/// Between these the merged values run straight, but for whole numbers.
std::set<double> key_hours_of(const std::vector<Bank>& banks) {
  std::set<double> hours{0, 24};
  for (const Bank& bank : banks) {
    std::set<float> times{0};
    for (const FieldMapping& mapping : field_mappings()) {
      const Gparam::Group* group = bank.file.group(mapping.field.group);
      const Gparam::Field* field = group != nullptr ? group->field(mapping.field.key) : nullptr;
      if (field == nullptr) continue;
      for (const Gparam::Row& row : rows_in_use(bank, *field)) times.insert(row.time);
    }
    for (const float time : times)
      std::ranges::copy(hours_at(bank.file, time), std::inserter(hours, hours.end()));
  }
  if (hours.size() > max_key_hours)
    fail("the files have keys at more than the limit of {} hours", max_key_hours);
  return hours;
}

bool are_close(const Setting& a, const Setting& b) {
  const auto is_close = [](double x, double y) {
    return std::abs(x - y) <= 4e-6 * std::max(std::abs(x), std::abs(y)) + 1e-6;
  };
  if (const auto* one = std::get_if<double>(&a)) return is_close(*one, std::get<double>(b));
  if (const auto* many = std::get_if<Numbers>(&a))
    return std::ranges::equal(*many, std::get<Numbers>(b), is_close);
  return a == b;
}

/// Drops the keys that their neighbours imply, among those that `may_go`.
void thin(Keys& keys, const Parameter& parameter, const std::function<bool(double hour)>& may_go) {
  for (auto key = keys.begin(); key != keys.end() && keys.size() > 1;) {
    const auto [hour, value] = *key;
    if (!may_go(hour) || hour == 0) {
      ++key;
      continue;
    }
    key = keys.erase(key);
    if (!are_close(value_at(keys, hour, parameter), value)) keys.emplace(hour, value);
  }
}

class DaySampler {
 public:
  DaySampler(Game game, const std::vector<Bank>& banks) : game_(game), banks_(banks) {}

  /// With a key at every hour that was sampled.
  Look run(const std::set<double>& key_hours) && {
    for (const double hour : key_hours) {
      for (const double side : {-beside_key_hours, 0.0, beside_key_hours}) {
        if (hour + side >= 0 && hour + side <= 24) sample(shortest(hour + side));
      }
    }
    for (auto hour = samples_.begin(); std::next(hour) != samples_.end();) {
      const auto next = std::next(hour);
      if (next->first - hour->first < jump_width || have_same_whole_values(hour->second, next->second)) {
        ++hour;
      } else {
        sample(std::round(500 * (hour->first + next->first)) / 1000);
      }
    }
    Look look = samples_.begin()->second;
    for (const auto& [hour, sampled] : samples_) {
      for (std::size_t i = 0; i < look.steps.size(); ++i) {
        for (const auto& [name, keys] : sampled.steps[i].day) look.steps[i].day[name][hour] = keys.at(0);
      }
    }
    return look;
  }

 private:
  void sample(double hour) {
    Look& look = samples_[hour] = look_at_hour(game_, banks_, hour);
    for (Step& step : look.steps) {
      if (is_games_step(step)) step.record_day();
    }
  }

  /// Sekiro blends counts and then truncates them, so they step between keys.
  static bool have_same_whole_values(const Look& a, const Look& b) {
    return std::ranges::equal(a.steps, b.steps, [](const Step& one, const Step& other) {
      return std::ranges::all_of(one.day, [&](const auto& entry) {
        return one.parameter_of_day(entry.first).can_be_keyed() || other.day.at(entry.first) == entry.second;
      });
    });
  }

  Game game_;
  const std::vector<Bank>& banks_;
  std::map<double, Look> samples_;
};

}  // namespace

Look look_of_day(Game game, const std::vector<Bank>& banks) {
  const std::set<double> key_hours = key_hours_of(banks);
  Look look = DaySampler(game, banks).run(key_hours);
  for (Step& step : look.steps) {
    for (auto& [name, keys] : step.day) {
      const Parameter& parameter = step.parameter_of_day(name);
      // So that a bend stays on the game's own key.
      thin(keys, parameter, [&](double hour) { return !key_hours.contains(hour); });
      thin(keys, parameter, [](double) { return true; });
      if (keys.size() > 1) step.args.unset(name);
    }
    if (step.day.contains("enabled") && step.day.at("enabled").size() > 1) step.enabled = true;
  }
  Step& grade = look.step("fromsoft.grade");
  if (grade.day.at("blend") != Keys{{0, 0.0}}) return look;
  for (const char* key : {"next_lut_id", "blend"}) {
    grade.day.erase(key);
    grade.args.unset(key);
  }
  return look;
}

}  // namespace tonemill
