#include "formats/icc.h"

#include <algorithm>
#include <cmath>

#include "core/fail.h"
#include "core/parallel.h"
#include "core/samples.h"
#include "formats/cicp.h"
#include "formats/icc_handles.h"

namespace tonemill {
namespace {

using icc::Profile;
using Transform = std::shared_ptr<void>;
using ChannelCurves = std::array<const cmsToneCurve*, 3>;

Profile opened(const std::string& bytes) {
  Profile profile(cmsOpenProfileFromMem(bytes.data(), bytes.size()), cmsCloseProfile);
  if (!profile) fail("the ICC profile is damaged");
  return profile;
}

bool is_grey(const Profile& profile) { return cmsGetColorSpace(profile.get()) == cmsSigGrayData; }

template <class Tag>
const Tag* tag_of(const Profile& profile, cmsTagSignature signature) {
  const auto* tag = static_cast<const Tag*>(cmsReadTag(profile.get(), signature));
  if (tag == nullptr) fail("the ICC profile is damaged: it has neither tables nor a matrix with curves");
  return tag;
}

ChannelCurves channel_curves(const Profile& profile) {
  const auto curve = [&](cmsTagSignature own) {
    return tag_of<cmsToneCurve>(profile, is_grey(profile) ? cmsSigGrayTRCTag : own);
  };
  return {curve(cmsSigRedTRCTag), curve(cmsSigGreenTRCTag), curve(cmsSigBlueTRCTag)};
}

/// Colourants are adapted to D50. Undoing that for D65 gives most standards' own figures back.
Primaries colourants_of(const Profile& profile) {
  if (is_grey(profile)) return rec709;
  const auto for_white = [&](const Chromaticity& white) {
    const auto colourant = [&](cmsTagSignature signature) {
      const cmsCIEXYZ illuminant{white.x / white.y, 1, (1 - white.x - white.y) / white.y};
      cmsCIEXYZ xyz{};
      cmsAdaptToIlluminant(&xyz, cmsD50_XYZ(), &illuminant, tag_of<cmsCIEXYZ>(profile, signature));
      return Chromaticity{xyz.X / (xyz.X + xyz.Y + xyz.Z), xyz.Y / (xyz.X + xyz.Y + xyz.Z)};
    };
    return Primaries{colourant(cmsSigRedColorantTag), colourant(cmsSigGreenColorantTag),
                     colourant(cmsSigBlueColorantTag), white};
  };
  for (const Primaries& standard : {prophoto, acescg}) {
    if (for_white(standard.white).matches(standard)) return standard;
  }
  return for_white(d65).snapped();
}

/// HDR profiles from before the tag existed say so only in their names.
std::optional<Signal> hdr_or_coded_signal(const Profile& profile) {
  // As bytes, since Little CMS 2.14 has the tag's size wrong.
  if (std::array<std::uint8_t, 12> tag{};
      cmsReadRawTag(profile.get(), cmsSigcicpTag, tag.data(), tag.size()) >= tag.size()) {
    if (const auto signal = signal_if_specified({tag[8], tag[9]})) return signal;
  }
  std::array<char, 256> text{};
  cmsGetProfileInfoASCII(profile.get(), cmsInfoDescription, "en", "US", text.data(), text.size() - 1);
  const std::string name = lower_case(text.data());
  const auto says = [&](std::string_view list) {
    return std::ranges::any_of(words(name, " _-.,();"), [&](std::string_view word) {
      return std::ranges::count(words(list), word) > 0;
    });
  };
  if (!says("pq peq 2084 st2084 hlg")) return std::nullopt;
  Signal signal{rec2020, says("hlg") ? Transfer::hlg : Transfer::pq};
  if (says("p3 dci")) signal.primaries = p3_d65;
  if (says("srg srgb 709")) signal.primaries = rec709;
  return signal;
}

/// The one of ours that all three follow, to a twentieth of an 8-bit code at mid grey.
std::optional<Signal> named_curve(const ChannelCurves& curves) {
  const auto follow = [&](const auto& expected) {
    for (int i = 0; i < 3 * 32; ++i) {
      const float code = static_cast<float>(i % 32) / 31;
      const double light = expected(code);
      if (!(std::abs(cmsEvalToneCurveFloat(curves[i / 32], code) - light) < 3e-5 + 1e-3 * light))
        return false;
    }
    return true;
  };
  const icc::Curve srgb = icc::srgb_curve();
  if (follow([&](float code) { return cmsEvalToneCurveFloat(srgb.get(), code); }))
    return Signal{.transfer = Transfer::srgb};
  double gamma = cmsEstimateGamma(curves[1], 0.25);
  for (const double usual : {1.0, 1.8, adobe_rgb_gamma, 2.2, 2.4, 2.6}) {
    if (std::abs(gamma - usual) < (usual == 1.8 ? 1e-3 : 3e-4)) gamma = usual;
  }
  if (!(gamma > 0.2 && gamma < 5) || !follow([&](float code) { return std::pow(code, gamma); }))
    return std::nullopt;
  return gamma == 1 ? Signal() : Signal{.transfer = Transfer::gamma, .gamma = gamma};
}

Transform transform_between(const Profile& from, const Profile& to, cmsUInt32Number layout) {
  cmsHTRANSFORM made = cmsCreateTransform(from.get(), layout, to.get(), layout, INTENT_RELATIVE_COLORIMETRIC,
                                          cmsFLAGS_NOCACHE | cmsFLAGS_BLACKPOINTCOMPENSATION);
  if (made == nullptr) fail("the ICC profile is damaged, or has no table for this direction");
  return {made, cmsDeleteTransform};
}

/// Each channel through `first` and then back through `second`.
Lut::Curves joined_curves(const ChannelCurves& first, const ChannelCurves& second, int size) {
  Lut::Curves joined;
  for (int c = 0; c < 3; ++c) {
    const icc::Curve inverse(cmsReverseToneCurveEx(65530, second[c]), cmsFreeToneCurve);
    if (!inverse) fail("the ICC profile is damaged: a curve cannot be undone");
    Table table{size, 1, {}};
    for (int i = 0; i < size; ++i) {
      const float light =
          cmsEvalToneCurveFloat(first[c], static_cast<float>(i) / static_cast<float>(size - 1));
      table.values.push_back(cmsEvalToneCurveFloat(inverse.get(), light));
    }
    joined.channels[c] = std::make_shared<Table>(std::move(table));
  }
  return joined;
}

/// Changes each band's rows of RGBA floats in place.
class Recoloured : public RowSource {
 public:
  using Change = std::function<void(float* row, int width)>;

  Recoloured(Source codes, Change change)
      : RowSource(codes->extent, codes->channel_count, Sample::f32, codes->band_rows),
        codes_(std::move(codes)),
        change_(std::move(change)) {}

  [[nodiscard]] Image read(int y, int count) const override {
    Image band = Image::interleaved({extent.width, count}, max_channels, Sample::f32);
    band.channel_count = channel_count;
    copy_pixels(codes_->read(y, count), band);
    for (int row = 0; row < count; ++row) change_(band.channels[0].at<float>(0, row), extent.width);
    return band;
  }

 private:
  Source codes_;
  Change change_;
};

}  // namespace

IccProfile::IccProfile(std::string profile_bytes) : bytes(std::move(profile_bytes)) {
  const Profile profile = opened(bytes);
  if (!is_grey(profile) && cmsGetColorSpace(profile.get()) != cmsSigRgbData)
    fail("unsupported ICC profile: it is for {}, not RGB",
         cmsGetColorSpace(profile.get()) == cmsSigCmykData ? "CMYK" : "another model");
  if (const std::optional<Signal> coded = hdr_or_coded_signal(profile)) {
    signal = *coded;
  } else if (!is_grey(profile) && cmsIsTag(profile.get(), cmsSigAToB0Tag)) {
    kind_ = Kind::tables;
    signal = {rec2020, Transfer::srgb};
  } else {
    const std::optional<Signal> named = named_curve(channel_curves(profile));
    if (!named) kind_ = Kind::curves;
    signal = named.value_or(Signal{.transfer = Transfer::srgb});
    signal.primaries = colourants_of(profile);
  }
}

Source IccProfile::decoded(const Source& codes) const {
  if (kind_ == Kind::ours) return codes;
  const Profile profile = opened(bytes);
  if (kind_ == Kind::tables) {
    const Transform transform = transform_between(profile, icc::profile_of(signal), TYPE_RGBA_FLT);
    return std::make_shared<Recoloured>(
        codes, [transform](float* row, int width) { cmsDoTransform(transform.get(), row, row, width); });
  }
  const icc::Curve srgb = icc::srgb_curve();
  const int size = codes->sample == Sample::u8 ? 256 : 65536;
  const Lut::Curves curves =
      joined_curves(channel_curves(profile), {srgb.get(), srgb.get(), srgb.get()}, size);
  return std::make_shared<Recoloured>(
      codes, [curves, last = static_cast<float>(size - 1)](float* row, int width) {
        for (int c = 0; c < 3; ++c) {
          const std::vector<float>& table = curves.channels[c]->values;
          for (float* at = row + c; at < row + std::ptrdiff_t{max_channels} * width; at += max_channels)
            *at = table[*at > 0 ? std::lrint(std::min(*at, 1.0F) * last) : 0];
        }
      });
}

std::optional<Lut> IccProfile::encoder() const {
  const Profile profile = opened(bytes);
  if (is_grey(profile)) fail("unsupported ICC profile: it is for grey, not RGB");
  if (kind_ == Kind::ours) return std::nullopt;
  const icc::Curve srgb = icc::srgb_curve();
  if (kind_ == Kind::curves)
    return Lut{{joined_curves({srgb.get(), srgb.get(), srgb.get()}, channel_curves(profile), 4096)}};

  constexpr int size = 65;
  const Transform transform = transform_between(icc::profile_of(signal), profile, TYPE_RGBA_FLT);
  Table cube = *make_cube(size, [](int r, int g, int b) {
    return std::array{r / (size - 1.0), g / (size - 1.0), b / (size - 1.0)};
  });
  for_each_band(size * size * size, size * size, [&](int first, int count) {
    float* entries = &cube.values[std::size_t{cube_channels} * first];
    cmsDoTransform(transform.get(), entries, entries, count);
  });
  return Lut{{Lut::Cube{std::make_shared<Table>(std::move(cube))}}};
}

}  // namespace tonemill
