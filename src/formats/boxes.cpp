#include "formats/boxes.h"

#include "core/text.h"
#include "formats/byte_reader.h"

namespace tonemill {
namespace {

struct Child {
  std::string_view type, contents, whole;
};

/// What is left over, such as QuickTime's closing zeros, comes last with no type.
std::vector<Child> children_of(std::string_view boxes) {
  std::vector<Child> children;
  while (boxes.size() >= 8) {
    ByteReader header(boxes, "a box", std::endian::big);
    std::uint64_t size = header.u32();
    const std::string_view type = header.take(4);
    if (size == 1) size = header.read<std::uint64_t>();
    if (size < header.position() || size > boxes.size()) break;
    children.push_back(
        {type, boxes.substr(header.position(), size - header.position()), boxes.substr(0, size)});
    boxes.remove_prefix(size);
  }
  if (!boxes.empty()) children.push_back({{}, {}, boxes});
  return children;
}

bool is_on_path(const Child& child, const BoxStep& step) {
  return std::ranges::count(words(step.types), child.type) > 0 && child.contents.size() >= step.fields_bytes;
}

}  // namespace

std::string box_of(std::string_view type, std::string_view contents) {
  std::string bytes;
  append_bytes(bytes, {static_cast<std::uint32_t>(contents.size() + 8)}, std::endian::big);
  return bytes.append(type).append(contents);
}

std::string edit_boxes(std::string_view boxes, std::span<const BoxStep> path,
                       const std::function<std::string(std::string_view)>& edit) {
  if (path.empty()) return edit(boxes);
  const std::size_t fields = path[0].fields_bytes;
  std::string result;
  for (const Child& child : children_of(boxes)) {
    if (!is_on_path(child, path[0])) {
      result += child.whole;
      continue;
    }
    result += box_of(child.type, std::string(child.contents.substr(0, fields)) +
                                     edit_boxes(child.contents.substr(fields), path.subspan(1), edit));
  }
  return result;
}

std::string box_contents(std::string_view boxes, const std::vector<BoxStep>& path) {
  for (const BoxStep& step : path) {
    const std::vector<Child> children = children_of(boxes);
    const auto found =
        std::ranges::find_if(children, [&](const Child& child) { return is_on_path(child, step); });
    if (found == children.end()) return "";
    boxes = found->contents.substr(step.fields_bytes);
  }
  return std::string(boxes);
}

int count_boxes(std::string_view boxes) { return static_cast<int>(children_of(boxes).size()); }

}  // namespace tonemill
