#include "colour/transfers.h"

#include <cmath>

#include "colour/primaries.h"
#include "graph/functions.h"

namespace tonemill {
namespace {

namespace pq {
constexpr double m1 = 2610.0 / 16384;
constexpr double m2 = 2523.0 / 32;
constexpr double c1 = 107.0 / 128;
constexpr double c3 = 299.0 / 16;  // The standard's c2 is c3 + 1 - c1.
}  // namespace pq

namespace hlg {
constexpr double a = 0.17883277;
constexpr double b = 1 - 4 * a;
const double c = 0.5 - a * std::log(4 * a);

double system_gamma(double peak_nits) { return 1.2 + 0.42 * std::log10(peak_nits / 1000); }
}  // namespace hlg

Matrix over_4096(const Matrix& m) { return Matrix::diagonal(1.0 / 4096) * m; }
Matrix lms_from_rec2020() { return over_4096({{1688, 2146, 262}, {683, 2951, 462}, {99, 309, 3688}}); }
Matrix ictcp_from_lms() { return over_4096({{2048, 2048, 0}, {6610, -13613, 7003}, {17933, -17390, -543}}); }

}  // namespace

Value srgb_from_linear(const Value& x) {
  return select(x > 0.0031308, 1.055 * pow(x, 1 / 2.4) - 0.055, 12.92 * x);
}

Value linear_from_srgb(const Value& v) {
  return select(v > 0.04045, pow((v + 0.055) / 1.055, 2.4), v / 12.92);
}

// The standard raises a ratio near 1 to the power m2, which in float magnifies its rounding up to 750 times.
// Both directions work on that ratio's distance from 1 instead.

Value pq_from_nits(const Value& nits) {
  using namespace pq;
  const Value y = pow(nits / pq_peak_nits, m1);
  return exp(m2 * log1p((1 - c1) * (y - 1) / (1 + c3 * y)));
}

Value nits_from_pq(const Value& signal) {
  using namespace pq;
  const Value p_minus_1 = expm1(log(clamp(signal, 5e-7, 1)) / m2);  // PQ(0) is 7.3e-7.
  return pq_peak_nits * pow((1 - c1 + p_minus_1) / (1 - c1 - c3 * p_minus_1), 1 / m1);
}

Value hlg_from_scene(const Value& e) {
  using namespace hlg;
  return select(e > 1.0 / 12, a * log(12 * e - b) + c, sqrt(3 * e));
}

Value scene_from_hlg(const Value& signal) {
  using namespace hlg;
  const Value v = clamp(signal, 0, 2);
  return select(v > 0.5, (exp((v - c) / a) + b) / 12, v * v / 3);
}

Value hlg_from_nits(const Value& nits, double peak_nits) {
  const double gamma = hlg::system_gamma(peak_nits);
  const Value f = max(nits / peak_nits, 0);
  return hlg_from_scene(f * pow(luminance(f, rec2020), (1 - gamma) / gamma));
}

Value nits_from_hlg(const Value& signal, double peak_nits) {
  const Value e = scene_from_hlg(signal);
  return peak_nits * e * pow(luminance(e, rec2020), hlg::system_gamma(peak_nits) - 1);
}

Value ictcp_from_nits(const Value& nits) {
  return ictcp_from_lms() * pq_from_nits(lms_from_rec2020() * nits);
}

Value nits_from_ictcp(const Value& ictcp) {
  return lms_from_rec2020().inverse() * nits_from_pq(ictcp_from_lms().inverse() * ictcp);
}

}  // namespace tonemill
