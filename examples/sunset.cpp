#include "sunset.h"

#include <Imath/ImathVec.h>
#include <Imath/ImathVecAlgo.h>
#include <tonemill/photometry.h>

#include <algorithm>
#include <numbers>
#include <optional>

#include "formats/image_file.h"

namespace tonemill {
namespace {

using Vector = Imath::V3d;
using Colour = Imath::V3d;
using std::numbers::pi;

struct Sphere {
  Vector centre_metres;
  double radius_metres;
  Colour colour;
  bool is_metal = false;
  double candela = 0;  ///< Above zero, it is a lamp.
};

constexpr double sun_lux = 5000;
constexpr double sun_radius_radians = 0.016;
const Vector to_sun = Vector(-0.36, 0.11, 1).normalized();
const Colour sun_colour(1.55, 0.9, 0.36);

const std::array<Sphere, 11> spheres{{
    {{-2.35, 0.7, 6.2}, 0.7, {0.85, 0.02, 0.015}},
    {{-0.35, 1.0, 7.6}, 1.0, {0.95, 0.93, 0.88}, true},
    {{1.55, 0.6, 5.9}, 0.6, {0.01, 0.10, 0.85}},
    {{3.3, 0.8, 7.8}, 0.8, {1.0, 0.71, 0.29}, true},
    {{0.25, 0.32, 4.7}, 0.32, {0.02, 0.65, 0.06}},
    {{-1.0, 0.26, 4.5}, 0.26, {0.85, 0.85, 0.85}},
    {{-1.75, 0.11, 4.1}, 0.11, {1.5, 0.93, 0.35}, false, 900},
    {{1.0, 0.09, 4.0}, 0.09, {3.6, 0.28, 0.5}, false, 350},
    {{2.45, 0.11, 5.0}, 0.11, {0.08, 1.15, 2.3}, false, 700},
    {{1.5, 2.5, 5.0}, 0.07, {1.15, 0.97, 0.75}, false, 4000},
    {{-2.6, 2.2, 2.0}, 0.07, {1.15, 0.97, 0.75}, false, 9000},
}};

Colour mix(const Colour& a, const Colour& b, double t) { return a + (b - a) * t; }

Colour sky_nits(const Vector& direction) {
  const double height = std::max(direction.y, 0.0);
  const double from_sun = std::acos(std::min(direction.dot(to_sun), 1.0));
  const Colour horizon = mix({330, 250, 330}, {1500, 620, 190}, std::exp(-1.6 * from_sun));
  const Colour glow = sun_colour * (9000 * std::exp(-34 * from_sun) + 700 * std::exp(-7 * from_sun));
  return mix(horizon, {28, 90, 300}, 1 - std::exp(-6 * height)) + glow;
}

struct Hit {
  double distance_metres;
  const Sphere* sphere;  ///< Null for the ground.
};

std::optional<Hit> first_hit(const Vector& from, const Vector& direction) {
  std::optional<Hit> nearest;
  if (direction.y < 0) nearest = Hit{-from.y / direction.y, nullptr};
  for (const Sphere& sphere : spheres) {
    const Vector to_centre = sphere.centre_metres - from;
    const double along = to_centre.dot(direction);
    const double inside = sphere.radius_metres * sphere.radius_metres - (to_centre.length2() - along * along);
    const double distance = along - std::sqrt(std::max(inside, 0.0));
    if (inside > 0 && distance > 1e-6 && (!nearest || distance < nearest->distance_metres))
      nearest = Hit{distance, &sphere};
  }
  return nearest;
}

Colour illuminance_lux(const Vector& at, const Vector& normal) {
  double open_sky = 0.6 + 0.4 * normal.y;
  Colour lux(0);
  for (const Sphere& sphere : spheres) {
    const Vector offset = sphere.centre_metres - at;
    const double facing = std::max(normal.dot(offset.normalized()), 0.0);
    open_sky *= 1 - facing * sphere.radius_metres * sphere.radius_metres / offset.length2();
    if (sphere.candela == 0) continue;
    const std::optional<Hit> blocker = first_hit(at, offset.normalized());
    if (blocker && blocker->sphere == &sphere) {
      lux += sphere.colour * facing * lux_from_candela(sphere.candela, offset.length());
    }
  }
  if (!first_hit(at, to_sun)) lux += sun_colour * sun_lux * std::max(normal.dot(to_sun), 0.0);
  return lux + sky_nits(Vector(0, 0.5, -0.87)) * pi * open_sky;
}

Colour trace_nits(const Vector& from, const Vector& direction, int bounces) {
  const std::optional<Hit> hit = first_hit(from, direction);
  if (!hit) {
    const bool sees_sun = direction.dot(to_sun) > std::cos(sun_radius_radians);
    return sees_sun ? sun_colour * sun_lux / (pi * sun_radius_radians * sun_radius_radians)
                    : sky_nits(direction);
  }
  const Sphere* sphere = hit->sphere;
  if (sphere != nullptr && sphere->candela > 0) {
    return sphere->colour * sphere->candela / (pi * sphere->radius_metres * sphere->radius_metres);
  }
  const Vector at = from + direction * hit->distance_metres;
  const Vector ripple(std::sin(5 * at.x + 2 * std::sin(3 * at.z)), 0,
                      2 * std::sin(13 * at.z + 2 * std::sin(2.3 * at.x)));
  const Vector normal =
      (sphere != nullptr ? at - sphere->centre_metres
                         : Vector(0, 1, 0) + ripple * 0.006 * std::exp(-hit->distance_metres / 30))
          .normalized();
  const bool is_light_tile =
      std::fmod(std::abs(std::floor(at.x + 0.4 * at.z) + std::floor(at.z - 0.4 * at.x)), 2) == 0;
  const Colour albedo = sphere != nullptr ? sphere->colour : Colour(is_light_tile ? 0.26 : 0.11);
  const Colour mirrored =
      bounces > 0 ? trace_nits(at, Imath::reflect(-direction, normal), bounces - 1) : Colour(0);
  const double grazing = std::pow(1 - std::min(std::abs(direction.dot(normal)), 1.0), 5);
  if (sphere != nullptr && sphere->is_metal) return mirrored * mix(albedo, Colour(1), grazing);
  return mix(albedo * illuminance_lux(at, normal) / pi, mirrored, 0.03 + 0.97 * grazing);
}

void render_rows(Extent extent, int samples, double gain, int top, const Image& into) {
  const Vector eye(0, 1.25, 0);
  for (int y = 0; y < into.extent.height; ++y) {
    for (int x = 0; x < extent.width; ++x) {
      Colour sum(0);
      for (int i = 0; i < samples * samples; ++i) {
        const auto [down, across] = std::div(i, samples);
        const double right = x + (across + 0.5) / samples - extent.width / 2.0;
        const double up = 0.44 * extent.height - (top + y + (down + 0.5) / samples);
        sum += trace_nits(eye, Vector(right, up, 0.82 * extent.width).normalized(), 4);
      }
      for (int c = 0; c < 3; ++c) into.set(x, y, c, gain * sum[c] / (samples * samples));
    }
  }
}

}  // namespace

void write_sunset(const Path& path, Extent extent, int samples_a_side, double gain) {
  AtomicFile file(path);
  output_format_of("scene.exr")
      .write(file, {.extent = extent, .depth_bits = 32, .render = [&](int y, const Image& into) {
                      render_rows(extent, samples_a_side, gain, y, into);
                    }});
  file.commit();
}

}  // namespace tonemill
