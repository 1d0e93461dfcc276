#include "products/fromsoft/draw_parameters.h"

#include <algorithm>
#include <cmath>
#include <span>

#include "core/fail.h"

namespace tonemill {
namespace {

/// The keys on either side of an hour, and the share of the later one.
struct KeysAround {
  const Gparam::Row* before;
  const Gparam::Row* after;
  float weight;
};

/// Of the rows with value id 0, if there are any.
std::optional<KeysAround> keys_around(const Gparam& file, const Gparam::Field& field, float hour) {
  const auto bound = [&](int id) { return std::ranges::lower_bound(field.rows, id, {}, &Gparam::Row::id); };
  const std::span rows(bound(0), bound(1));
  if (rows.empty()) return std::nullopt;
  const float period = file.has_day_axis ? 24 : file.period;
  float t = hour;
  if (period > 0 && t > period) t -= period * (std::ceil(t / period) - 1);
  if (file.has_day_axis) t -= file.axis_offset_hours;
  if (t < 0) t += period;

  for (const Gparam::Row& row : rows) {
    if (std::abs(row.time - t) <= 0.001F) return KeysAround{&row, &row, 0};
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
    result.shares[a[0]] += 1 - share;
    result.shares[b[0]] += share;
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
std::optional<MergedField> say_of(Game game, const Gparam& file, const FieldName& name, float hour) {
  const auto group = std::ranges::find(file.groups, name.group, &Gparam::Group::key);
  if (group == file.groups.end() || group->fields.empty()) return std::nullopt;
  const auto field = std::ranges::find(group->fields, name.key, &Gparam::Field::key);
  const auto keys = field != group->fields.end() ? keys_around(file, *field, hour) : std::nullopt;
  if (keys && (!group->has_id_list || std::ranges::count(group->active_ids, 0) > 0))
    return value_at(game, name, *field, *keys);
  if (!keys && (group->inherits || !group->has_id_list)) return std::nullopt;
  return name.built_in ? MergedField{{*name.built_in}} : MergedField{};
}

void add_share(MergedField& sum, const MergedField& part, double share) {
  sum.value.resize(std::max(sum.value.size(), part.value.size()));
  for (std::size_t i = 0; i < part.value.size(); ++i) sum.value[i] += share * part.value[i];
  for (const auto& [id, own_share] : part.shares) sum.shares[id] += share * own_share;
}

}  // namespace

std::optional<MergedField> merge_field(Game game, const std::vector<Bank>& banks, const FieldName& name,
                                       float hour) {
  // From the top down. Sekiro blends each bank in over those below, so it takes its weight's share of what is
  // left. In Elden Ring it takes its weight, as far as that lasts.
  MergedField merged;
  double left = 1;
  for (auto bank = banks.rbegin(); bank != banks.rend() && left > 0; ++bank) {
    const std::optional<MergedField> say =
        bank->weight > 0 ? say_of(game, bank->file, name, hour) : std::nullopt;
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
