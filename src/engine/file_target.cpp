#include "engine/file_target.h"

#include <regex>

#include "engine/output_space.h"
#include "look/gain_map.h"

namespace tonemill {
namespace {

std::array<double, 3> background_colour(const std::string& typed) {
  const std::map<std::string, std::string> named{
      {"white", "ffffff"}, {"black", "000000"}, {"grey", "808080"}, {"gray", "808080"}};
  const std::string plain = lower_case(excerpt(typed));
  const std::string digits = named.contains(plain) ? named.at(plain) : plain;
  std::smatch parts;
  if (!std::regex_match(digits, parts, std::regex("#?([0-9a-f]{2})([0-9a-f]{2})([0-9a-f]{2})")))
    wrong_option({"background", excerpt(typed)}, "it takes white, grey, black or a colour such as f0e8d8");
  const auto code = [&](int i) { return std::stoi(parts[i], nullptr, 16) / 255.0; };
  return {code(1), code(2), code(3)};
}

void check_for_format(const OutputFormat& format, const OutputOptions& options) {
  const auto refuse = [&](const char* option) {
    wrong_option({option}, fmt::format("a {} file does not take it", format.extension));
  };
  if (options.quality && !format.has_quality) refuse("quality");
  if (options.codec && format.codecs.empty()) refuse("codec");
  if (options.keep_layers && format.extension != ".exr") refuse("keep_layers");
  if (options.output_space && format.tags == ColourTags::none) refuse("output_space");
  if (options.codec) index_of_option("codec", lower_case(*options.codec), format.codecs);
  for (const std::string& what : options.burn_in) index_of_option("burn_in", what, {"frame", "name"});
  check_option_range("quality", options.quality, 1, 100);
  check_option_range("dpi", options.dpi, 1, 65535);
  if (options.background && options.alpha != OutputOptions().alpha)
    wrong_option({"background"}, "it settles what becomes of alpha", {{"leave out", {"alpha"}}});
}

}  // namespace

AlphaPolicy alpha_policy_named(std::string_view name) {
  return static_cast<AlphaPolicy>(index_of_option("alpha", name, {"auto", "keep", "flatten"}));
}

Target file_target(const OutputFormat& format, const OutputOptions& options, const InputFiles& files) {
  check_for_format(format, options);
  const std::optional<int> depth_bits = format.checked_depth(options.depth);
  const bool holds_floats = depth_bits >= format.float_bits;
  const bool has_no_alpha = depth_bits == format.bits_without_alpha && !options.background;
  Target target{.form = holds_floats ? Target::Form::values : Target::Form::codes,
                .depth_bits = holds_floats ? std::nullopt : depth_bits,
                .most_bits = std::min(format.depths_bits.back(), 16),
                .dither = !options.no_dither,
                .tags = format.tags,
                .alpha_room = has_no_alpha ? AlphaRoom::none : AlphaRoom::if_needed,
                .alpha = alpha_policy_named(options.alpha),
                .size = options.size ? std::optional(SizeRequest::parse(*options.size)) : std::nullopt,
                .needs_square_pixels = !format.honours_pixel_aspect && !holds_floats};
  if (options.background) target.background = background_colour(*options.background);
  if (!options.output_space) return target;
  const OutputSpace space = OutputSpace::named(*options.output_space, files);
  if (!space.profile.empty() && (holds_floats || format.tags != ColourTags::any))
    wrong_option({"output_space"}, fmt::format("this {} file cannot hold an ICC profile", format.extension));
  target.sdr_signal = space.signal;
  target.profile_encoder = space.encoder;
  return target;
}

OutputImage as_asked(OutputImage image, const OutputOptions& options, const InputFiles& files) {
  image.metadata = image.metadata.for_new_picture(options.keep_location, image.wraps);
  if (options.dpi) image.metadata.pixels_per_inch = options.dpi;
  image.encoding.quality = options.quality;
  if (options.codec) image.encoding.codec = lower_case(*options.codec);
  image.encoding.keeps_layers = options.keep_layers;
  if (options.output_space) image.own_profile = OutputSpace::named(*options.output_space, files).profile;
  return image;
}

FileSink::FileSink(OutputFiles outputs, Path path, Naming naming, OutputOptions options)
    : outputs_(std::move(outputs)), path_(std::move(path)), naming_(naming), options_(std::move(options)) {
  options_.depth = output_format_of(path_).checked_depth(options_.depth);
  outputs_.check(path_, naming_);
}

Sink FileSink::gain_map_sink(double peak_nits) {
  return [this, peak_nits](OutputImage stops) {
    constexpr double least_stops = 1.0 / 16;  // Readers refuse a map with no headroom.
    stops.encoding.quality = options_.quality;
    gain_map_ = EncodedGainMap::of(stops, std::max(headroom_stops(peak_nits), least_stops));
  };
}

Sink FileSink::sink() {
  return [this](const OutputImage& rendered) {
    OutputImage image = as_asked(rendered, options_, outputs_.inputs());
    image.depth_bits = options_.depth.value_or(image.depth_bits);
    file_ = outputs_.create(path_, naming_);
    if (gain_map_) return write_gain_map_jpeg(*file_, image, *gain_map_);
    output_format_of(path_).write(*file_, image);
  };
}

void FileSink::commit(const std::optional<Provenance>& provenance) {
  outputs_.commit(*file_, naming_, provenance);
}

}  // namespace tonemill
