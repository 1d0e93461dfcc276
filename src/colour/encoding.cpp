#include "colour/encoding.h"

#include "colour/primaries.h"
#include "colour/transfers.h"
#include "graph/functions.h"

namespace tonemill {
namespace {

/// Far past any real code, and low enough for its power to stay finite.
constexpr double max_code = 1e3;

}  // namespace

Value encode(const Value& linear, const Signal& signal) {
  const Value nits = linear * signal.nits_per_unit;
  switch (signal.transfer) {
  case Transfer::srgb: return srgb_from_linear(linear);
  case Transfer::gamma: return pow(linear, 1 / signal.gamma);
  case Transfer::bt1886: return pow(linear, 1 / bt1886_gamma);
  case Transfer::pq: return pq_from_nits(nits);
  case Transfer::hlg: return hlg_from_nits(nits, signal.peak_nits);
  case Transfer::scrgb: return nits / scrgb_unit_nits;
  case Transfer::ictcp: return ictcp_from_nits(nits);
  case Transfer::linear: break;
  }
  return linear;
}

Value decode(const Value& codes, const Signal& signal) {
  switch (signal.transfer) {
  case Transfer::srgb: return linear_from_srgb(min(codes, max_code));
  case Transfer::gamma: return pow(min(codes, max_code), signal.gamma);
  case Transfer::bt1886: return pow(min(codes, max_code), bt1886_gamma);
  case Transfer::pq: return nits_from_pq(codes) / signal.nits_per_unit;
  case Transfer::hlg: return nits_from_hlg(codes, signal.peak_nits) / signal.nits_per_unit;
  case Transfer::scrgb: return codes * (scrgb_unit_nits / signal.nits_per_unit);
  case Transfer::ictcp: return nits_from_ictcp(codes) / signal.nits_per_unit;
  case Transfer::linear: break;
  }
  return codes;
}

Value convert(const Value& c, const Signal& from, const Signal& to) {
  if (from.has_encoding_of(to) && from.primaries.matches(to.primaries)) return c;
  const bool keeps_luminance = from.is_absolute() || from.is_calibrated || to.is_absolute();
  const double scale = keeps_luminance ? from.nits_per_unit / to.nits_per_unit : 1;
  Value light = decode(c, from) * scale;
  if (const std::array<double, 3>& gain = from.stored_gain; gain != Signal().stored_gain)
    light = finite(light / rgb(gain[0], gain[1], gain[2]));
  return encode(convert_primaries(light, from.primaries, to.primaries), to);
}

}  // namespace tonemill
