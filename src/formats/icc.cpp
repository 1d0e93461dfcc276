#include "formats/icc.h"

#include <lcms2.h>

#include <algorithm>
#include <cmath>
#include <memory>

#include "core/fail.h"

namespace tonemill {
namespace {

using Profile = std::unique_ptr<void, decltype(&cmsCloseProfile)>;

template <class Tag>
const Tag& tag_of(const Profile& profile, cmsTagSignature signature) {
  const auto* tag = profile ? static_cast<const Tag*>(cmsReadTag(profile.get(), signature)) : nullptr;
  if (tag == nullptr) fail("unsupported ICC profile: it is not a matrix with curves");
  return *tag;
}

/// A profile's colourants are adapted to D50; undoing that for D65 gives the standards' own figures back.
Chromaticity colourant(const Profile& profile, cmsTagSignature signature) {
  const cmsCIEXYZ white{d65.x / d65.y, 1, (1 - d65.x - d65.y) / d65.y};
  cmsCIEXYZ xyz{};
  cmsAdaptToIlluminant(&xyz, cmsD50_XYZ(), &white, &tag_of<cmsCIEXYZ>(profile, signature));
  const double sum = xyz.X + xyz.Y + xyz.Z;
  return {xyz.X / sum, xyz.Y / sum};
}

bool is_srgb_curve(const cmsToneCurve& curve) {
  const Profile srgb(cmsCreate_sRGBProfile(), cmsCloseProfile);
  return std::ranges::all_of(std::array{0.05F, 0.2F, 0.5F, 0.8F}, [&](float code) {
    const float expected = cmsEvalToneCurveFloat(&tag_of<cmsToneCurve>(srgb, cmsSigGreenTRCTag), code);
    return std::abs(cmsEvalToneCurveFloat(&curve, code) - expected) < 0.001F;
  });
}

}  // namespace

std::string icc_profile_of(const Signal& signal) {
  const auto& [r, g, b, w] = signal.primaries;
  if (signal.is_absolute() || signal.primaries.matches(cie_xyz))
    fail("this format cannot be tagged as {}; write a PNG, an AVIF or an EXR", signal.describe());
  const Profile srgb(cmsCreate_sRGBProfile(), cmsCloseProfile);
  const std::unique_ptr<cmsToneCurve, decltype(&cmsFreeToneCurve)> curve(
      signal.transfer == Transfer::srgb ? cmsDupToneCurve(&tag_of<cmsToneCurve>(srgb, cmsSigGreenTRCTag))
                                        : cmsBuildGamma(nullptr, signal.nominal_gamma()),
      cmsFreeToneCurve);
  const cmsCIExyY white{w.x, w.y, 1};
  const cmsCIExyYTRIPLE primaries{{r.x, r.y, 1}, {g.x, g.y, 1}, {b.x, b.y, 1}};
  const Profile profile(
      cmsCreateRGBProfile(&white, &primaries, std::array{curve.get(), curve.get(), curve.get()}.data()),
      cmsCloseProfile);
  const std::unique_ptr<cmsMLU, decltype(&cmsMLUfree)> name(cmsMLUalloc(nullptr, 1), cmsMLUfree);
  cmsMLUsetASCII(name.get(), "en", "US", signal.describe().c_str());
  cmsUInt32Number size = 0;
  if (!profile || !cmsWriteTag(profile.get(), cmsSigProfileDescriptionTag, name.get()) ||
      !cmsSaveProfileToMem(profile.get(), nullptr, &size)) {
    fail("cannot make an ICC profile for {}", signal.describe());
  }
  std::string bytes(size, 0);
  cmsSaveProfileToMem(profile.get(), bytes.data(), &size);
  return bytes.replace(24, 12,
                       std::string{7, '\xD0', 0, 1, 0, 1, 0, 0, 0, 0, 0,
                                   0});  // A fixed date, so that the same picture is the same file.
}

Signal signal_of_icc_profile(ConstBytes bytes) {
  const Profile profile(cmsOpenProfileFromMem(bytes.data(), bytes.size()), cmsCloseProfile);
  const bool is_grey = profile && cmsGetColorSpace(profile.get()) == cmsSigGrayData;
  const auto& curve = tag_of<cmsToneCurve>(profile, is_grey ? cmsSigGrayTRCTag : cmsSigGreenTRCTag);
  Signal signal{.transfer = Transfer::srgb};
  if (!is_srgb_curve(curve)) {
    signal.transfer = Transfer::gamma;
    signal.gamma = cmsEstimateGamma(&curve, 0.25);
    if (!(signal.gamma > 0.2 && signal.gamma < 5))
      fail("unsupported ICC profile: its curve is neither sRGB nor near a power");
    if (std::abs(signal.gamma - 1) < 0.01) signal = {};
  }
  if (is_grey) return signal;
  signal.primaries =
      Primaries{colourant(profile, cmsSigRedColorantTag), colourant(profile, cmsSigGreenColorantTag),
                colourant(profile, cmsSigBlueColorantTag), d65}
          .snapped();
  return signal;
}

}  // namespace tonemill
