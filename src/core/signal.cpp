#include "core/signal.h"

#include <algorithm>
#include <array>
#include <cmath>

#include "core/fail.h"

namespace tonemill {
namespace {

struct NamedPrimaries {
  std::string_view name;
  Primaries primaries;
};

constexpr std::array<NamedPrimaries, 8> standards{{{"rec709", rec709},
                                                   {"rec2020", rec2020},
                                                   {"p3-d65", p3_d65},
                                                   {"acescg", acescg},
                                                   {"aces2065-1", aces2065},
                                                   {"xyz", cie_xyz},
                                                   {"adobe-rgb", adobe_rgb},
                                                   {"prophoto", prophoto}}};

constexpr std::array<std::string_view, 8> transfers{"linear", "srgb", "gamma", "bt1886",
                                                    "pq",     "hlg",  "scrgb", "ictcp"};

const NamedPrimaries* standard_matching(const Primaries& primaries) {
  const auto* found = std::ranges::find_if(
      standards, [&](const NamedPrimaries& standard) { return standard.primaries.matches(primaries); });
  return found == standards.end() ? nullptr : found;
}

}  // namespace

bool Chromaticity::matches(const Chromaticity& other) const {
  constexpr double tolerance = 1e-3;
  return std::abs(x - other.x) < tolerance && std::abs(y - other.y) < tolerance;
}

bool Primaries::matches(const Primaries& other) const {
  return red.matches(other.red) && green.matches(other.green) && blue.matches(other.blue) &&
         white.matches(other.white);
}

Primaries Primaries::snapped() const {
  const NamedPrimaries* standard = standard_matching(*this);
  return standard != nullptr ? standard->primaries : *this;
}

std::string Primaries::name() const {
  if (const NamedPrimaries* standard = standard_matching(*this)) return std::string(standard->name);
  return fmt::format("primaries R {:.4g} {:.4g}, G {:.4g} {:.4g}, B {:.4g} {:.4g}, white {:.4g} {:.4g}",
                     red.x, red.y, green.x, green.y, blue.x, blue.y, white.x, white.y);
}

Names Primaries::names() {
  Names result;
  for (const NamedPrimaries& standard : standards) result.emplace_back(standard.name);
  return result;
}

Primaries Primaries::named(std::string_view name) {
  const auto* found = std::ranges::find(standards, name, &NamedPrimaries::name);
  if (found == standards.end()) fail("unknown primaries '{}'; {}", name, suggest(name, names()));
  return found->primaries;
}

Names transfer_names() { return {transfers.begin(), transfers.end() - 1}; }

Transfer transfer_named(std::string_view name) {
  const auto* found = std::ranges::find(transfers, name);
  if (found == transfers.end()) fail("unknown encoding '{}'; {}", name, suggest(name, transfer_names()));
  return static_cast<Transfer>(found - transfers.begin());
}

std::string name_of(Transfer transfer) { return std::string(transfers[static_cast<std::size_t>(transfer)]); }

Signal Signal::linear() const {
  Signal light = *this;
  light.transfer = Transfer::linear;
  return light;
}

bool Signal::is_absolute() const {
  return transfer == Transfer::pq || transfer == Transfer::hlg || transfer == Transfer::scrgb ||
         transfer == Transfer::ictcp;
}

Primaries Signal::usual_primaries() const {
  return is_absolute() && transfer != Transfer::scrgb ? rec2020 : rec709;
}

bool Signal::has_encoding_of(const Signal& other) const {
  return transfer == other.transfer && stored_gain == other.stored_gain &&
         is_calibrated == other.is_calibrated && (transfer != Transfer::gamma || gamma == other.gamma) &&
         (transfer != Transfer::hlg || peak_nits == other.peak_nits);
}

double Signal::nominal_gamma() const {
  if (transfer == Transfer::srgb) return 2.2;
  if (transfer == Transfer::bt1886) return bt1886_gamma;
  return is_linear() ? 1 : gamma;
}

std::string Signal::encoding_name() const {
  return transfer == Transfer::gamma ? fmt::format("gamma {:.3g}", gamma) : name_of(transfer);
}

std::string Signal::describe() const { return encoding_name() + " " + primaries.name(); }

}  // namespace tonemill
