#include "formats/exr/colour.h"

#include <OpenEXR/ImfIntAttribute.h>
#include <OpenEXR/ImfStandardAttributes.h>

#include <algorithm>

#include "core/fail.h"
#include "formats/exr/exr.h"

namespace tonemill {
namespace {

constexpr const char* interop_attribute = "colorInteropID";
constexpr std::array renderers_attributes{"arnold/color_space", "unreal/colorSpace/destination",
                                          "oiio:ColorSpace", "blender/colorspace", "renderColorSpace"};

// An id is a curve, primaries, and "scene" or "display", with underscores between.
constexpr std::array<std::pair<std::string_view, Signal>, 9> interop_curves{
    {{"lin", {}},
     {"srgb", {.transfer = Transfer::srgb}},
     {"g18", {.transfer = Transfer::gamma, .gamma = 1.8}},
     {"g22", {.transfer = Transfer::gamma, .gamma = 2.2}},
     {"g24", {.transfer = Transfer::bt1886}},
     {"g26", {.transfer = Transfer::gamma, .gamma = 2.6}},
     {"pq", {.transfer = Transfer::pq}},
     {"hlg", {.transfer = Transfer::hlg}},
     {"srgbe", {.transfer = Transfer::srgb}}}};
constexpr std::array<std::pair<std::string_view, Primaries>, 7> interop_primaries{{{"rec709", rec709},
                                                                                   {"rec2020", rec2020},
                                                                                   {"p3d65", p3_d65},
                                                                                   {"ap1", acescg},
                                                                                   {"ap0", aces2065},
                                                                                   {"adobergb", adobe_rgb},
                                                                                   {"ciexyzd65", cie_xyz}}};

std::optional<Signal> signal_of_interop_id(std::string_view id) {
  const std::vector<std::string_view> parts = split(id.substr(id.rfind(':') + 1), "_");
  if (parts.size() != 3 || (parts[2] != "scene" && parts[2] != "display")) return std::nullopt;
  const auto* curve =
      std::ranges::find(interop_curves, parts[0], &std::pair<std::string_view, Signal>::first);
  const auto* primaries =
      std::ranges::find(interop_primaries, parts[1], &std::pair<std::string_view, Primaries>::first);
  if (curve == interop_curves.end() || primaries == interop_primaries.end()) return std::nullopt;
  Signal signal = curve->second;
  signal.primaries = primaries->second;
  if (parts[2] == "display" && signal.is_linear()) signal.referred = Referred::sdr_display;
  return signal;
}

std::optional<std::string> interop_id_of(const Signal& signal) {
  const auto* curve = std::ranges::find_if(interop_curves, [&](const auto& each) {
    return each.second.transfer == signal.transfer &&
           (signal.transfer != Transfer::gamma || each.second.gamma == signal.gamma);
  });
  const auto* primaries = std::ranges::find_if(
      interop_primaries, [&](const auto& each) { return each.second.matches(signal.primaries); });
  if (curve == interop_curves.end() || primaries == interop_primaries.end()) return std::nullopt;
  const bool is_for_display = signal.referred != Referred::scene || signal.is_absolute();
  return fmt::format("{}_{}_{}", curve->first, primaries->first, is_for_display ? "display" : "scene");
}

/// Configs spell their spaces in many ways: "ACES - ACEScg", "Linear Rec.2020", "lin_srgb". An EXR that is
/// only called sRGB is linear all the same.
std::optional<Signal> signal_of_space_name(const std::string& name) {
  if (const std::optional<Signal> signal = signal_of_interop_id(name)) return signal;
  std::string plain = lower_case(name);
  std::erase_if(plain, [](unsigned char letter) { return std::isalnum(letter) == 0; });
  const auto says = [&](std::string_view list) {
    return std::ranges::any_of(words(list),
                               [&](std::string_view word) { return plain.find(word) != std::string::npos; });
  };
  const bool is_encoded =
      says("acescc log gamma texture display output encoded 1886 2084 2100 hlg") && !says("lin");
  if (is_encoded) return std::nullopt;
  for (const auto& [list, primaries] : {std::pair{"acescg ap1", acescg},
                                        {"2065 ap0", aces2065},
                                        {"2020", rec2020},
                                        {"p3", p3_d65},
                                        {"adobe", adobe_rgb},
                                        {"prophoto", prophoto},
                                        {"xyz", cie_xyz},
                                        {"709 srgb", rec709}}) {
    if (says(list)) return Signal{primaries};
  }
  return std::nullopt;
}

class Attributes {
 public:
  Attributes(const Imf::Header& part, const Imf::Header& first_part) : headers_{&part, &first_part} {}

  template <class Value>
  [[nodiscard]] std::optional<Value> find(const char* name) const {
    for (const Imf::Header* header : headers_) {
      if (const auto* found = header->findTypedAttribute<Imf::TypedAttribute<Value>>(name))
        return found->value();
    }
    return std::nullopt;
  }

  [[nodiscard]] std::string text(const char* name) const { return find<std::string>(name).value_or(""); }

 private:
  std::array<const Imf::Header*, 2> headers_;
};

Imf::Chromaticities exr_chromaticities(const Primaries& primaries) {
  const auto xy = [](const Chromaticity& point) { return Imath::V2f(Imath::V2d(point.x, point.y)); };
  return {xy(primaries.red), xy(primaries.green), xy(primaries.blue), xy(primaries.white)};
}

std::optional<Signal> stated_signal(const Attributes& attributes, Notes& notes) {
  if (attributes.find<int>("acesImageContainerFlag") == 1) return Signal{aces2065};
  if (const std::string id = attributes.text(interop_attribute);
      !id.empty() && id != "unknown" && id != "data") {
    if (const std::optional<Signal> signal = signal_of_interop_id(id)) return signal;
    fail("unsupported colour space: its {} is '{}'", interop_attribute, excerpt(id));
  }
  if (const auto c = attributes.find<Imf::Chromaticities>("chromaticities")) {
    const auto xy = [](const Imath::V2f& point) { return Chromaticity{point.x, point.y}; };
    return Signal{Primaries{xy(c->red), xy(c->green), xy(c->blue), xy(c->white)}.snapped()};
  }
  for (const char* attribute : renderers_attributes) {
    const std::string name = attributes.text(attribute);
    if (const std::optional<Signal> signal = signal_of_space_name(name)) return signal;
    if (name.empty() || std::ranges::count(words("linear scene_linear raw"), lower_case(name)) > 0) continue;
    notes.push_back(
        {Note::Kind::advice,
         {fmt::format("its colour space '{}' is not known, so it is taken as linear rec709", excerpt(name)),
          {{"say what it holds with", {"input_space"}}}}});
  }
  return std::nullopt;
}

/// The same light in the same primaries, with equal numbers at the neutral.
void adopt_neutral(const Imath::V2f& neutral, Signal& signal) {
  const Chromaticity white{neutral.x, neutral.y};
  if (white.matches(signal.primaries.white) || signal.primaries.matches(cie_xyz) || !(white.y > 0.1)) return;
  const Imath::V3f xyz(neutral.x / neutral.y, 1, (1 - neutral.x - neutral.y) / neutral.y);
  const Imath::V3f gain = xyz * Imf::XYZtoRGB(exr_chromaticities(signal.primaries), 1);
  if (!(gain.x > 0 && gain.y > 0 && gain.z > 0)) return;
  signal.stored_gain = {gain.x, gain.y, gain.z};
  signal.primaries.white = white;
}

void read_own_encoding(const std::string& attribute, Signal& signal) {
  const auto encoding = words(attribute);
  if (encoding.empty()) return;
  signal.transfer = transfer_named(encoding[0]);
  signal.gamma = parse_number(encoding.back()).value_or(signal.gamma);
  if (!(signal.gamma >= 1 && signal.gamma <= 4))
    fail("the attribute {} gives a gamma of {}", exr_encoding_attribute, signal.gamma);
}

}  // namespace

void read_exr_signal(const Imf::Header& part, const Imf::Header& first_part, ImageFile& image) {
  const Attributes attributes(part, first_part);
  image.tag([&] { return stated_signal(attributes, image.notes); });
  Signal& signal = image.signal;
  read_own_encoding(attributes.text(exr_encoding_attribute), signal);
  if (!signal.is_linear()) return;
  if (const auto neutral = attributes.find<Imath::V2f>("adoptedNeutral")) adopt_neutral(*neutral, signal);
  const double white_nits = attributes.find<float>("whiteLuminance").value_or(0);
  if (!(white_nits >= 1e-6 && white_nits <= 1e9)) return;
  signal.nits_per_unit = white_nits;
  signal.is_calibrated = true;
  if (signal.referred == Referred::sdr_display) signal.referred = Referred::hdr_display;
}

void write_exr_signal(const Signal& signal, Imf::Header& header) {
  Imf::addChromaticities(header, exr_chromaticities(signal.primaries));
  if (const std::optional<std::string> id = interop_id_of(signal))
    header.insert(interop_attribute, Imf::StringAttribute(*id));
  if (signal.referred == Referred::hdr_display)
    Imf::addWhiteLuminance(header, static_cast<float>(signal.nits_per_unit));
  if (!signal.is_linear())
    header.insert(exr_encoding_attribute, Imf::StringAttribute(signal.encoding_name()));
}

bool is_exr_colour_attribute(const std::string& name) {
  const std::string plain = lower_case(name);
  const auto is_in_it = [&](std::string_view word) { return plain.find(word) != std::string::npos; };
  return std::ranges::any_of(
      words("chromaticities whiteluminance adoptedneutral colorinteropid acesimagecontainer colorspace "
            "color_space iccprofile renderingtransform lookmodtransform oiio:gamma tonemill:"),
      is_in_it);
}

}  // namespace tonemill
