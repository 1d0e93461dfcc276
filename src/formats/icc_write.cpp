#include <cmath>
#include <vector>

#include "core/fail.h"
#include "formats/cicp.h"
#include "formats/icc.h"
#include "formats/icc_handles.h"

namespace tonemill {

namespace icc {
namespace {

/// For a program that does not know the code points: the picture with its top rolled off. HLG is made to be
/// shown so.
Curve sdr_stand_in(const Signal& signal) {
  if (signal.transfer == Transfer::hlg) return {cmsBuildGamma(nullptr, bt1886_gamma), cmsFreeToneCurve};
  std::vector<cmsUInt16Number> table(1024);
  for (std::size_t i = 0; i < table.size(); ++i) {
    const double whites = nits_of_pq_code(static_cast<double>(i) / 1023) / reference_white_nits;
    table[i] = std::lround(65535 * whites / std::hypot(1, whites));
  }
  return {cmsBuildTabulatedToneCurve16(nullptr, table.size(), table.data()), cmsFreeToneCurve};
}

Curve curve_of(const Signal& signal) {
  if (signal.is_absolute()) return sdr_stand_in(signal);
  if (signal.transfer == Transfer::srgb) return srgb_curve();
  return {cmsBuildGamma(nullptr, signal.nominal_gamma()), cmsFreeToneCurve};
}

/// As print shops and Photoshop's users know it.
std::string name_of_space(const Signal& signal) {
  const auto is = [&](const Primaries& primaries, Transfer transfer) {
    return signal.primaries.matches(primaries) && signal.transfer == transfer;
  };
  if (is(rec709, Transfer::srgb)) return "sRGB";
  if (is(p3_d65, Transfer::srgb)) return "Display P3";
  if (is(adobe_rgb, Transfer::gamma) && signal.gamma == adobe_rgb_gamma)
    return "Compatible with Adobe RGB (1998)";
  return is(prophoto, Transfer::gamma) && signal.gamma == 1.8 ? "ProPhoto RGB" : signal.describe();
}

}  // namespace

Curve srgb_curve() {
  const Profile srgb(cmsCreate_sRGBProfile(), cmsCloseProfile);
  return {cmsDupToneCurve(static_cast<cmsToneCurve*>(cmsReadTag(srgb.get(), cmsSigGreenTRCTag))),
          cmsFreeToneCurve};
}

Profile profile_of(const Signal& signal) {
  const auto& [r, g, b, w] = signal.primaries;
  const Curve curve = curve_of(signal);
  const cmsCIExyY white{w.x, w.y, 1};
  const cmsCIExyYTRIPLE primaries{{r.x, r.y, 1}, {g.x, g.y, 1}, {b.x, b.y, 1}};
  Profile profile(
      cmsCreateRGBProfile(&white, &primaries, std::array{curve.get(), curve.get(), curve.get()}.data()),
      cmsCloseProfile);
  if (!profile) fail("cannot make an ICC profile for {}", signal.describe());
  return profile;
}

}  // namespace icc

std::string IccProfile::bytes_for(const Signal& signal) {
  const std::optional<Cicp> cicp = cicp_of(signal);
  if ((signal.is_absolute() && !cicp) || signal.primaries.matches(cie_xyz))
    fail("this format cannot be tagged as {}; write an EXR", signal.describe());
  const icc::Profile profile = icc::profile_of(signal);
  if (signal.is_absolute()) {
    cmsSetProfileVersion(profile.get(), 4.4);
    const std::array<char, 12> tag{
        'c', 'i', 'c', 'p', 0, 0, 0, 0, static_cast<char>(cicp->primaries), static_cast<char>(cicp->transfer),
        0,   1};
    cmsWriteRawTag(profile.get(), cmsSigcicpTag, tag.data(), tag.size());
  }
  const std::unique_ptr<cmsMLU, decltype(&cmsMLUfree)> name(cmsMLUalloc(nullptr, 1), cmsMLUfree);
  cmsMLUsetASCII(name.get(), "en", "US", icc::name_of_space(signal).c_str());
  cmsUInt32Number size = 0;
  if (!cmsWriteTag(profile.get(), cmsSigProfileDescriptionTag, name.get()) ||
      !cmsSaveProfileToMem(profile.get(), nullptr, &size))
    fail("cannot make an ICC profile for {}", signal.describe());
  std::string saved(size, 0);
  cmsSaveProfileToMem(profile.get(), saved.data(), &size);
  // With a fixed date and no platform, the same picture is the same file on any day and system.
  const std::string fixed_date{7, '\xD0', 0, 1, 0, 1, 0, 0, 0, 0, 0, 0};
  return saved.replace(24, fixed_date.size(), fixed_date).replace(40, 4, 4, 0);
}

}  // namespace tonemill
