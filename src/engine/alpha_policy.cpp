#include "engine/alpha_policy.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <mutex>

#include "core/parallel.h"
#include "core/samples.h"
#include "engine/survey.h"

namespace tonemill {
namespace {

/// Keeps a level finite, and light that a denoiser leaves on an empty background below notice.
constexpr float least_alpha = 0.0005F;
constexpr float next_to_no_alpha = 0.05F;

struct AlphaTally {
  static constexpr int most_stops = 64;

  AlphaSurvey survey{.has_coverage = false, .has_colour = false};
  std::int64_t pixels = 0;
  std::array<std::int64_t, 2 * most_stops + 1> uncovered_by_stop{};

  void add(float light, float alpha) {
    survey.has_coverage = survey.has_coverage || alpha > 0;
    survey.has_colour = survey.has_colour || light > 0;
    if (alpha > opaque_alpha) return;
    survey.is_opaque = false;
    if (!(light > 0)) return;
    const float level = light / (alpha > 0 ? alpha + least_alpha : least_alpha);
    survey.highest_level = std::max<double>(survey.highest_level, level);
    if (!(alpha > next_to_no_alpha))
      ++uncovered_by_stop[std::clamp(std::ilogb(level), -most_stops, most_stops) + most_stops];
  }

  void add(const Image& strip) {
    const Image floats = Image::planar(strip.extent, max_channels);
    copy_pixels(strip, floats);
    pixels += std::int64_t{strip.extent.width} * strip.extent.height;
    for (int y = 0; y < strip.extent.height; ++y) {
      const auto row = [&](int c) { return floats.channels[c].at<float>(0, y); };
      const float *red = row(0), *green = row(1), *blue = row(2), *alpha = row(alpha_channel);
      for (int x = 0; x < strip.extent.width; ++x)
        add(std::max(std::max(red[x], green[x]), blue[x]), alpha[x]);
    }
  }

  void add(const AlphaTally& other) {
    survey = survey.joined_with(other.survey);
    pixels += other.pixels;
    for (std::size_t i = 0; i < uncovered_by_stop.size(); ++i)
      uncovered_by_stop[i] += other.uncovered_by_stop[i];
  }

  [[nodiscard]] double widespread_level() const {
    std::int64_t brighter = 0;
    for (int stop = most_stops; stop >= -most_stops; --stop) {
      brighter += uncovered_by_stop[stop + most_stops];
      if (100 * brighter >= pixels) return std::exp2(stop);
    }
    return 0;
  }
};

AlphaTally tally_strips(const RowSource& picture, int strip_rows, int spacing_rows) {
  AlphaTally all;
  std::mutex mutex;
  for_each_band(picture.extent.height, spacing_rows, [&](int y, int count) {
    AlphaTally own;
    own.add(picture.read(y, std::min(count, strip_rows)));
    const std::scoped_lock lock(mutex);
    all.add(own);
  });
  return all;
}

Note note_of_loss(const std::string& fact, const Target& target) {
  if (target.alpha_room == AlphaRoom::none) return {Note::Kind::alpha, {fact}};
  return {Note::Kind::alpha, {fact, {{"keep it with", {"alpha", "keep"}}}}};
}

AlphaChoice flattened_because(const std::string& why, const Target& target) {
  return {AlphaTreatment::flatten, note_of_loss(why + ", so the picture is flattened onto black", target)};
}

bool is_kept_exactly(const Target& target) {
  return target.alpha == AlphaPolicy::keep && target.alpha_room != AlphaRoom::none;
}

}  // namespace

AlphaSurvey AlphaSurvey::of(const ImageFile& picture) {
  constexpr int most_strips = 12;
  const Source pixels = picture.picture();
  const int strips = (pixels->extent.height + default_band_rows - 1) / default_band_rows;
  const int spacing_rows = default_band_rows * ((strips + most_strips - 1) / most_strips);
  AlphaTally tally = tally_strips(*pixels, default_band_rows, spacing_rows);
  if (!tally.survey.has_coverage && strips > most_strips)
    tally = tally_strips(*pixels, pixels->band_rows, pixels->band_rows);
  AlphaSurvey survey = tally.survey;
  survey.widespread_level = tally.widespread_level();
  // What lies under a straight alpha is not light.
  if (picture.alpha == Alpha::straight) survey.highest_level = survey.widespread_level = 0;
  return survey;
}

AlphaSurvey AlphaSurvey::joined_with(const AlphaSurvey& other) const {
  return {is_opaque && other.is_opaque, has_coverage || other.has_coverage, has_colour || other.has_colour,
          std::max(highest_level, other.highest_level), std::min(widespread_level, other.widespread_level)};
}

bool needs_alpha_survey(const Target& target, Alpha kind) {
  if (kind == Alpha::none || is_kept_exactly(target)) return false;
  return target.alpha != AlphaPolicy::flatten || kind == Alpha::straight;
}

AlphaChoice choose_alpha(const Target& target, Alpha kind, const AlphaSurvey& survey,
                         const LookEffects& look) {
  if (kind == Alpha::none) return {AlphaTreatment::ignore};
  if (is_kept_exactly(target)) return {AlphaTreatment::keep};
  if (!needs_alpha_survey(target, kind)) return {AlphaTreatment::flatten};

  if (!survey.has_coverage && survey.has_colour)
    return {AlphaTreatment::ignore, note_of_loss("alpha is zero everywhere, so it is left out", target)};
  const bool may_keep = target.alpha_room != AlphaRoom::none && target.alpha == AlphaPolicy::automatic;
  if (survey.is_opaque)
    return {may_keep && !target.holds_codes() ? AlphaTreatment::keep : AlphaTreatment::ignore};
  if (target.alpha == AlphaPolicy::flatten) return {AlphaTreatment::flatten};
  if (!may_keep) return flattened_because("this format has no room for alpha", target);
  if (!target.holds_codes()) return {AlphaTreatment::widen};

  // As a sky behind a building is: half transparent, it would wash out over any page that is not black.
  if (survey.widespread_level * look.gain >= 2 * most_covered_light)
    return flattened_because("much of the light lies outside alpha", target);
  if (target.background || (!look.spreads_light && survey.highest_level * look.gain <= most_covered_light))
    return {AlphaTreatment::widen};
  return {AlphaTreatment::widen, Note{Note::Kind::alpha,
                                      {"alpha is raised wherever it would hide light",
                                       {{"leave it as it is with", {"alpha", "keep"}}}}}};
}

}  // namespace tonemill
