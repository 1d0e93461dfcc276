#pragma once

// The boxes of ISO/IEC 14496-12, of which MP4, MOV, AVIF and HEIC are made.

#include <functional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace tonemill {

std::string box_of(std::string_view type, std::string_view contents);

/// One step into a tree of boxes.
struct BoxStep {
  std::string_view types;        ///< Any of these, with spaces between.
  std::size_t fields_bytes = 0;  ///< Before its children.
};

/// `boxes`, in which the contents of every box at the end of `path` are what `edit` makes of them.
std::string edit_boxes(std::string_view boxes, std::span<const BoxStep> path,
                       const std::function<std::string(std::string_view)>& edit);

/// Of the first such box, or empty.
std::string box_contents(std::string_view boxes, const std::vector<BoxStep>& path);

/// How many there are, one after another.
int count_boxes(std::string_view boxes);

}  // namespace tonemill
