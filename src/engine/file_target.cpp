#include "engine/file_target.h"

namespace tonemill {

AlphaPolicy alpha_policy_named(std::string_view name) {
  return static_cast<AlphaPolicy>(index_of_option("alpha", name, {"auto", "keep", "flatten"}));
}

Target file_target(const OutputFormat& format, const OutputOptions& options) {
  const std::optional<int> depth_bits = format.checked_depth(options.depth);
  const bool holds_floats = depth_bits >= format.float_bits;
  return {.form = holds_floats ? Target::Form::values : Target::Form::codes,
          .depth_bits = holds_floats ? std::nullopt : depth_bits,
          .most_bits = std::min(format.depths_bits.back(), 16),
          .dither = !options.no_dither,
          .tags = format.tags,
          .alpha_room = depth_bits == format.bits_without_alpha ? AlphaRoom::none : AlphaRoom::if_needed,
          .alpha = alpha_policy_named(options.alpha),
          .size = options.size ? std::optional(SizeRequest::parse(*options.size)) : std::nullopt};
}

FileSink::FileSink(OutputFiles outputs, Path path, Naming naming, std::optional<int> depth_bits)
    : outputs_(std::move(outputs)),
      path_(std::move(path)),
      naming_(naming),
      depth_bits_(output_format_of(path_).checked_depth(depth_bits)) {
  outputs_.check(path_, naming_);
}

Sink FileSink::sink() {
  return [this](OutputImage image) {
    image.depth_bits = depth_bits_.value_or(image.depth_bits);
    file_ = outputs_.create(path_, naming_);
    output_format_of(path_).write(*file_, image);
  };
}

void FileSink::commit(const std::optional<Provenance>& provenance) {
  outputs_.commit(*file_, naming_, provenance);
}

}  // namespace tonemill
