#include "jobs/output_names.h"

#include "jobs/sequence/frame_numbers.h"

namespace tonemill {
namespace {

Path without_extension(const Path& input) { return case_folded(input.parent_path() / input.stem()); }

}  // namespace

bool is_folder_name(const Path& output) {
  std::error_code missing;
  return !output.has_filename() || is_directory(output, missing);
}

bool has_star(const Path& output) { return output.filename().string().find('*') != std::string::npos; }

bool has_frame_field(const Path& output) {
  const std::optional<FramePattern> pattern = FramePattern::typed(output);
  return pattern && pattern->width > 1;
}

Path output_name_of(const Path& output, const std::optional<std::string>& format, const char* usual_format) {
  if (!is_folder_name(output) && output.has_extension()) {
    if (format)
      wrong_option({"format"}, "it is for an output that is a folder; a name's extension says its format");
    return output;
  }
  const std::string extension = format.value_or(usual_format);
  return output / ("*." + extension.substr(extension.starts_with('.') ? 1 : 0));
}

Path with_star_as(const Path& name, const std::string& text) {
  std::string own = name.filename().string();
  return name.parent_path() / own.replace(own.find('*'), 1, text);
}

DerivedNames::DerivedNames(Path name, const std::vector<Path>& inputs, const OutputFiles& outputs)
    : name_(std::move(name)), outputs_(outputs) {
  for (const Path& input : inputs) ++namesakes_[without_extension(input)];
}

Destination DerivedNames::destination_of(const Path& input) const {
  const Path plain = with_star_as(name_, input.stem().string());
  const bool changes_format =
      lower_case(input.extension().string()) != lower_case(plain.extension().string());
  const bool is_taken =
      changes_format &&
      (namesakes_.at(without_extension(input)) > 1 ||
       (outputs_.is_users(plain) && settled(plain).parent_path() == settled(input).parent_path()));
  return {is_taken ? with_star_as(name_, input.filename().string()) : plain, Naming::guarded, true};
}

}  // namespace tonemill
