#include "products/fromsoft/draw_parameters.h"

#include <algorithm>
#include <cmath>
#include <span>

#include "core/fail.h"
#include "core/text.h"

namespace tonemill {
namespace {

/// The keys on either side of an hour, and the share of the later one.
struct KeysAround {
  const Gparam::Row* before;
  const Gparam::Row* after;
  float weight;
};

float period_of(const Gparam& file) { return file.has_day_axis ? 24 : file.period; }

std::optional<KeysAround> keys_around(const Gparam& file, std::span<const Gparam::Row> rows, float hour) {
  if (rows.empty()) return std::nullopt;
  const float period = period_of(file);
  const float t = time_on_axis(file, hour);
  for (const Gparam::Row& row : rows) {
    if (std::abs(row.time - t) <= key_reach_hours) return KeysAround{&row, &row, 0};
  }
  const Gparam::Row* first = &rows.front();
  const Gparam::Row* last = &rows.back();
  const auto next = std::ranges::upper_bound(rows, t, {}, &Gparam::Row::time);
  if (next != rows.begin() && next != rows.end()) {
    const Gparam::Row* before = &*(next - 1);
    return KeysAround{before, &*next, (t - before->time) / (next->time - before->time)};
  }
  const bool is_late = next == rows.end();
  const float gap = period - last->time + first->time;
  if (period <= 0 || gap <= 0) return is_late ? KeysAround{last, last, 0} : KeysAround{first, first, 0};
  // Before the first key the weight starts again from 0, with a jump. The games do that too.
  return KeysAround{last, first, (is_late ? t - last->time : t) / gap};
}

/// In float, as the games do.
float blend_keys(Game game, FieldKind kind, float a, float b, float w) {
  if (kind == FieldKind::flag) return b;
  if (game == Game::elden_ring) {
    if (kind == FieldKind::count || w >= 1 || a == b) return b;
    if (w <= 0) return a;
  }
  return (1 - w) * a + w * b;
}

MergedField value_at(Game game, const FieldName& name, const Gparam::Field& field, const KeysAround& keys) {
  const std::vector<double>& a = keys.before->value;
  const std::vector<double>& b = keys.after->value;
  const auto is_usable = [&](const std::vector<double>& value) {
    return !value.empty() && value.size() == a.size() &&
           std::ranges::all_of(value, [](double x) { return std::abs(x) < 1e30; });
  };
  if (!is_usable(a) || !is_usable(b))
    fail("the field '{}' has a value that is not a finite number", name.key);
  MergedField result{a};
  if (name.kind == FieldKind::name) {
    const double share = std::clamp(keys.weight, 0.0F, 1.0F);
    result.shares = {{a[0], 1 - share}, {b[0], share}};
    return result;
  }
  for (std::size_t i = 0; i < a.size(); ++i) {
    const float blended =
        blend_keys(game, name.kind, static_cast<float>(a[i]), static_cast<float>(b[i]), keys.weight);
    // Float's rounding must not take a blend of two equal counts down a whole step.
    if (a[i] != b[i]) result.value[i] = field.is_integer ? std::trunc(blended) : blended;
  }
  return result;
}

/// One file's say, or none if the field falls through to the banks below. An empty value hides those banks
/// behind a default that we do not know.
std::optional<MergedField> say_of(Game game, const Bank& bank, const FieldName& name, float hour) {
  const Gparam::Group* group = bank.file.group(name.group);
  if (group == nullptr || group->fields.empty()) return std::nullopt;
  const Gparam::Field* field = group->field(name.key);
  const auto keys = field != nullptr ? keys_around(bank.file, rows_in_use(bank, *field), hour) : std::nullopt;
  if (keys && is_active(*group, keys->before->id)) return value_at(game, name, *field, *keys);
  if (!keys && (group->inherits || !group->has_id_list)) return std::nullopt;
  return name.built_in ? MergedField{{*name.built_in}} : MergedField{};
}

void add_share(MergedField& sum, const MergedField& part, double share) {
  sum.value.resize(std::max(sum.value.size(), part.value.size()));
  for (std::size_t i = 0; i < part.value.size(); ++i) sum.value[i] += share * part.value[i];
  for (const auto& [id, own_share] : part.shares) {
    auto known = std::ranges::find(sum.shares, id, &std::pair<double, double>::first);
    if (known == sum.shares.end()) known = sum.shares.insert(known, {id, 0});
    known->second += share * own_share;
  }
}

}  // namespace

float time_on_axis(const Gparam& file, float hour) {
  const float period = period_of(file);
  float t = hour;
  if (period > 0 && t > period) t -= period * (std::ceil(t / period) - 1);
  if (file.has_day_axis) t -= file.axis_offset_hours;
  return t < 0 ? t + period : t;
}

std::vector<double> hours_at(const Gparam& file, float time) {
  const double period = period_of(file) > 0 ? std::max(period_of(file), 0.25F) : HUGE_VAL;
  const double first = shortest(std::fmod(time + (file.has_day_axis ? file.axis_offset_hours : 0), period));
  std::vector<double> hours;
  for (double hour = first; hour <= 24; hour += period) {  // NOLINT(clang-analyzer-security.FloatLoopCounter)
    if (hour >= 0) hours.push_back(hour);
  }
  return hours;
}

std::span<const Gparam::Row> rows_in_use(const Bank& bank, const Gparam::Field& field) {
  return field.rows_of(field.rows_of(bank.value_id).empty() ? 0 : bank.value_id);
}

bool is_active(const Gparam::Group& group, std::int32_t id) {
  return !group.has_id_list || std::ranges::count(group.active_ids, id) > 0;
}

std::optional<MergedField> merge_field(Game game, const std::vector<Bank>& banks, const FieldName& name,
                                       float hour) {
  // From the top down. Sekiro blends each bank in over those below, so it takes its weight's share of what is
  // left. In Elden Ring it takes its weight, as far as that lasts.
  MergedField merged;
  double left = 1;
  for (auto bank = banks.rbegin(); bank != banks.rend() && left > 0; ++bank) {
    const std::optional<MergedField> say = bank->weight > 0 ? say_of(game, *bank, name, hour) : std::nullopt;
    if (!say) continue;
    if (say->value.empty()) break;
    const double share =
        game == Game::sekiro ? std::min(bank->weight, 1.0) * left : std::min(bank->weight, left);
    add_share(merged, *say, share);
    left -= share;
  }
  if (left == 1) return std::nullopt;
  MergedField whole;
  add_share(whole, merged, 1 / (1 - left));
  std::erase_if(whole.shares, [](const auto& entry) { return entry.second <= 0; });
  return whole;
}

}  // namespace tonemill
