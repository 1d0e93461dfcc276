#pragma once

// From the output that was typed to the name of each file.

#include <map>

#include "jobs/picture.h"

namespace tonemill {

bool is_folder_name(const Path& output);
bool has_star(const Path& output);
/// One `#` or `@` is likelier to be part of a name, unless there are frames to number.
bool has_frame_field(const Path& output);

/// With its folder, and with * where that was all that was typed.
Path output_name_of(const Path& output, const std::optional<std::string>& format,
                    const char* usual_format = "png");
Path with_star_as(const Path& name, const std::string& text);

/// For a name with a star. shot.jxr beside shot.png becomes shot.jxr.png, whether that one is an input or
/// only lies there.
class DerivedNames {
 public:
  DerivedNames(Path name, const std::vector<Path>& inputs, const OutputFiles& outputs);

  [[nodiscard]] Destination destination_of(const Path& input) const;

 private:
  Path name_;
  std::map<Path, int> namesakes_;
  const OutputFiles& outputs_;
};

}  // namespace tonemill
