#include "formats/cicp.h"

#include <algorithm>
#include <array>
#include <cmath>

#include "core/fail.h"

namespace tonemill {
namespace {

constexpr Primaries bt601_625{{0.64, 0.33}, {0.29, 0.60}, {0.15, 0.06}, d65};
constexpr Primaries bt601_525{{0.630, 0.340}, {0.310, 0.595}, {0.155, 0.070}, d65};
constexpr Primaries p3_dci{p3_d65.red, p3_d65.green, p3_d65.blue, {0.314, 0.351}};

constexpr std::array<std::pair<int, Primaries>, 8> primaries_codes{{{1, rec709},
                                                                    {9, rec2020},
                                                                    {10, cie_xyz},
                                                                    {12, p3_d65},
                                                                    {5, bt601_625},
                                                                    {6, bt601_525},
                                                                    {7, bt601_525},
                                                                    {11, p3_dci}}};

// Video's camera curves (1, 6, 14 and 15) are shown on a BT.1886 display.
constexpr std::array<std::pair<int, Signal>, 10> transfer_codes{
    {{13, {.transfer = Transfer::srgb}},
     {16, {.transfer = Transfer::pq}},
     {18, {.transfer = Transfer::hlg}},
     {8, {.transfer = Transfer::linear}},
     {4, {.transfer = Transfer::gamma, .gamma = 2.2}},
     {5, {.transfer = Transfer::gamma, .gamma = 2.8}},
     {1, {.transfer = Transfer::bt1886}},
     {6, {.transfer = Transfer::bt1886}},
     {14, {.transfer = Transfer::bt1886}},
     {15, {.transfer = Transfer::bt1886}}}};

}  // namespace

Signal signal_of(const Cicp& cicp) {
  const auto* primaries =
      std::ranges::find(primaries_codes, cicp.primaries, &std::pair<int, Primaries>::first);
  const auto* transfer = std::ranges::find(transfer_codes, cicp.transfer, &std::pair<int, Signal>::first);
  if (primaries == primaries_codes.end()) fail("unsupported colour primaries: H.273 code {}", cicp.primaries);
  if (transfer == transfer_codes.end()) fail("unsupported transfer function: H.273 code {}", cicp.transfer);
  Signal signal = transfer->second;
  signal.primaries = primaries->second;
  return signal;
}

std::optional<Signal> signal_if_specified(const Cicp& cicp) {
  constexpr int unspecified = 2;
  if (cicp.primaries == unspecified && cicp.transfer == unspecified) return std::nullopt;
  const Cicp srgb = *cicp_of({.transfer = Transfer::srgb});
  Signal signal = signal_of({cicp.primaries == unspecified ? srgb.primaries : cicp.primaries,
                             cicp.transfer == unspecified ? srgb.transfer : cicp.transfer});
  if (cicp.primaries == unspecified) signal.primaries = signal.usual_primaries();
  return signal;
}

double nits_of_pq_code(double code) {
  const double p = std::pow(code, 32.0 / 2523);
  return 10000 * std::pow(std::max(p - 107.0 / 128, 0.0) / (2413.0 / 128 - 299.0 / 16 * p), 16384.0 / 2610);
}

YcbcrMatrix ycbcr_matrix_for(const Signal& signal) {
  return signal.primaries.matches(rec2020) ? YcbcrMatrix{9, 0.2627, 0.0593} : YcbcrMatrix{1, 0.2126, 0.0722};
}

std::optional<Cicp> cicp_of(const Signal& signal) {
  const auto* primaries = std::ranges::find_if(
      primaries_codes, [&](const auto& code) { return code.second.matches(signal.primaries); });
  const auto* transfer = std::ranges::find_if(transfer_codes, [&](const auto& code) {
    return code.second.transfer == signal.transfer &&
           (signal.transfer != Transfer::gamma || code.second.gamma == signal.gamma);
  });
  if (primaries == primaries_codes.end() || transfer == transfer_codes.end()) return std::nullopt;
  return Cicp{primaries->first, transfer->first};
}

}  // namespace tonemill
