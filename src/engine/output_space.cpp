#include "engine/output_space.h"

#include "core/fail.h"

namespace tonemill {
namespace {

OutputSpace space_of_profile(const std::string& path, const InputFiles& files) {
  const std::string bytes = files.bytes(path, max_icc_profile_mib);
  return Origin{path}.blame([&] {
    const IccProfile profile(bytes);
    if (profile.signal.is_absolute()) wrong_call({"for HDR, give", {"peak_nits"}}, "it is an HDR profile");
    const std::optional<Lut> encoder = profile.encoder();
    return OutputSpace{profile.signal, bytes, encoder ? std::make_shared<const Lut>(*encoder) : nullptr};
  });
}

}  // namespace

OutputSpace OutputSpace::named(const std::string& typed, const InputFiles& files) {
  const std::vector<std::pair<std::string, Signal>> spaces{
      {"srgb", {.transfer = Transfer::srgb}},
      {"display-p3", {.primaries = p3_d65, .transfer = Transfer::srgb}},
      {"adobe-rgb", {.primaries = adobe_rgb, .transfer = Transfer::gamma, .gamma = adobe_rgb_gamma}},
      {"prophoto", {.primaries = prophoto, .transfer = Transfer::gamma, .gamma = 1.8}},
      {"rec709", {.transfer = Transfer::bt1886}},
      {"rec2020", {.primaries = rec2020, .transfer = Transfer::bt1886}}};
  const auto letters_of = [](std::string_view name) {
    std::string letters = lower_case(name);
    std::erase_if(letters, [](char letter) {
      return letter == ' ' || letter == '-' || letter == '_' || letter == '.';
    });
    return letters;
  };
  Names names;
  for (auto [name, signal] : spaces) {
    signal.referred = Referred::sdr_display;
    const std::string given = letters_of(typed);
    if (given == letters_of(name) || given == letters_of(name + "rgb") ||
        letters_of(name) == "display" + given)
      return {signal};
    names.push_back(name);
  }
  if (!Path(typed).has_extension() && !Path(typed).has_parent_path())
    wrong_option({"output_space", excerpt(typed)},
                 fmt::format("it takes an ICC profile or one of {}", join(names)));
  return files.once<OutputSpace>("output space " + typed,
                                 [&](const InputFiles& own) { return space_of_profile(typed, own); });
}

}  // namespace tonemill
