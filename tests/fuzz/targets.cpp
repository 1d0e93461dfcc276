#include "targets.h"

#include <map>

#include "colour/apply_lut.h"
#include "core/fail.h"
#include "core/platform.h"
#include "engine/pipeline.h"
#include "formats/corona/coffi.h"
#include "formats/corona/coffi_container.h"
#include "formats/corona/elements.h"
#include "formats/csv.h"
#include "formats/dds.h"
#include "formats/exr/exr.h"
#include "formats/exr/layers.h"
#include "formats/fromsoft/dcx.h"
#include "formats/fromsoft/tpf.h"
#include "formats/heif_boxes.h"
#include "formats/jpeg/jpeg_file.h"
#include "formats/lut/captures.h"
#include "formats/lut/cube.h"
#include "formats/lut/image_layout.h"
#include "formats/metadata/gain_map_metadata.h"
#include "formats/pfm.h"
#include "formats/radiance.h"
#include "formats/tiff/tiff_file.h"
#include "formats/video/probe.h"
#include "graph/evaluate.h"
#include "jobs/sequence/frame_numbers.h"
#include "look/look_file.h"
#include "products/corona/import.h"
#include "products/fromsoft/import.h"
#include "protocol/look_data.h"

namespace tonemill::test {
namespace {

void read_ends(const ImageFile& file) {
  std::ignore = file.picture()->read(0, 1);
  std::ignore = file.stored->read(0, 1);
  std::ignore = file.stored->read(file.stored->extent.height - 1, 1);
}

/// Without the stages that name files, which a fuzzer must not be led to.
void plan_without_files(Look look) {
  std::erase_if(look.steps, [](const Step& step) { return step.stage->type == "ocio"; });
  if (look.files().empty()) std::ignore = Pipeline(look, {{24, 12}}, {{Target::Form::codes}});
}

void fuzz_options(std::string_view bytes) {
  Look look = built_in_look("gt7");
  if (bytes.starts_with('!')) {
    look.set_from_text(bytes.substr(1));
  } else {
    look.add_from_text(bytes, {}, Placing::by_role);
  }
  plan_without_files(look);
}

/// What the editor's page sends. The server turns the library's exceptions into refusals too.
void fuzz_editor(std::string_view bytes) {
  try {
    const Look look = page::look_from(page::decoded<page::LookData>(page::Json::parse(bytes)));
    page::look_as_options(look);
    look_as_text(look, {});
    plan_without_files(look);
  } catch (const nlohmann::json::exception& error) {
    fail("{}", error.what());
  }
}

void fuzz_frames(std::string_view bytes) {
  if (bytes.find('/') != std::string_view::npos) return void(Shard::parse(bytes));
  parse_frames(bytes.substr(0, 40));
}

void fuzz_names(std::string_view bytes) {
  const Path name(bytes);
  for (const std::optional<FramePattern>& pattern :
       {FramePattern::typed(name), FramePattern::of_file(name)}) {
    if (pattern) std::ignore = pattern->path_of(pattern->number_in(name).value_or(-7));
  }
}

void apply_to_a_colour(const Lut& lut) { evaluate(apply_lut(lut, rgb(0.2, -1, 7))); }

void import_and_export(const Conf& later) {
  Conf conf;
  override_conf(conf, later);
  const Look look = import_corona(conf, {.skip_missing = true}).look;
  plan_without_files(look);
  std::ignore = export_corona(look, conf).conf.text();
}

/// Its three sections, with two marks between, since the container's checksums would stop every change.
void fuzz_coffi(std::string_view bytes) {
  const std::size_t first = bytes.find("|||");
  const std::size_t last = bytes.rfind("|||");
  if (last == std::string_view::npos || last < first + 3) return void(decode_coffi(bytes));
  const std::string stack =
      pack_coffi({std::string(bytes.substr(0, first)), std::string(bytes.substr(first + 3, last - first - 3)),
                  std::string(bytes.substr(last + 3))});
  import_and_export({{{"String", "colorMap.pipeline", stack}}});
}

void fuzz_tpf(std::string_view bytes) {
  const std::vector<Texture> textures = parse_tpf(bytes);
  std::ignore = textures[find_strip(names_of(textures), 0, "m10_00")].strip();
}

/// Either form, as its seeds decide.
void fuzz_gparam(std::string_view bytes) {
  const Gparam gparam = parse_gparam(bytes);
  for (const Game game : {Game::sekiro, Game::elden_ring}) import_draw_parameters(game, {{gparam}}, 3);
}

/// For the formats whose library wants a file.
Path file_of(std::string_view bytes) {
  static const std::shared_ptr<const Path> folder(new Path(make_private_folder()), [](const Path* path) {
    remove_all(*path);
    delete path;
  });
  remove(*folder / "in");  // Replacing a file waits for the disk.
  write_file(*folder / "in", bytes);
  return *folder / "in";
}

/// Some codecs hold any size in a few bytes, so room is reserved for what the header says, and touched as it
/// is decoded.
void fuzz_tiff(std::string_view bytes) {
  try {
    read_ends(read_tiff(file_of(bytes)));
  } catch (const std::bad_alloc&) {
    fail("out of memory");
  }
}

void fuzz_exr(std::string_view bytes) {
  const ImageFile file = open_exr(file_of(bytes), {});
  const bool is_slow = std::max(file.stored->extent.width, file.display.width) > 1000;
  if (!is_slow) read_ends(file);
}

void fuzz_formula(std::string_view text) {
  Look look;
  Arguments& args = look.add("formula").args;
  args.set("rgb", std::string(text));
  plan_without_files(look);
}

/// A line for Corona's list of elements, one for the layer that is asked for, and then the parts' channels.
void fuzz_layers(std::string_view bytes) {
  const std::vector<std::string_view> lines = split(bytes, "\n");
  std::vector<ExrPart> parts;
  for (std::size_t i = 2; i < lines.size(); ++i) {
    const std::vector<std::string_view> names = split(lines[i], " ");
    parts.push_back({std::string(names[0]),
                     {names.begin() + 1, names.end()},
                     i % 2 == 0 ? "" : "left",
                     {"left", "right"}});
  }
  if (parts.empty()) return;
  const std::vector<ExrLayer> layers = find_layers(parts);
  const ExrLayer chosen =
      choose_layer(layers, lines[1].empty() ? std::nullopt : std::optional<std::string>(lines[1]));
  elements_of({.format = "",
               .layers = names_of(layers),
               .layer = chosen.name,
               .attributes = {{"corona.elements", std::string(lines[0])}}});
}

void fuzz_exif(std::string_view bytes) {
  const Exif exif = Exif::parse(bytes);
  std::ignore =
      std::tuple(exif.orientation(), exif.says_adobe_rgb(), exif.apple_headroom_stops(), exif.date());
  std::ignore = exif.for_new_picture(true).bytes({}, 300);
}

void fuzz_xmp(std::string_view bytes) {
  const Xmp xmp(bytes);
  xmp_with(xmp.for_new_picture(false, false), base_xmp_description(1));
  gain_map_of_xmp(xmp, {});
}

void fuzz_boxes(std::string_view bytes) {
  stated_light_of_heif(bytes);
  with_light_boxes(bytes, {}, {});
}

void fuzz_nut(std::string_view bytes) {
  NutReader reader([&](std::span<char> into) {
    const std::size_t count = bytes.copy(into.data(), into.size());
    bytes.remove_prefix(count);
    return count;
  });
  while (const std::optional<NutReader::Frame> frame = reader.next()) {
    std::string picture(std::min<std::size_t>(frame->bytes, 4096), 0);
    reader.read(picture);
  }
}

}  // namespace

const std::map<std::string, std::function<void(std::string_view)>>& fuzz_targets() {
  using Text = std::string_view;
  static const std::map<std::string, std::function<void(Text)>> targets{
      {"look", [](Text bytes) { plan_without_files(parse_look(bytes, "look")); }},
      {"options", fuzz_options},
      {"editor", fuzz_editor},
      {"formula", fuzz_formula},
      {"csv", read_rgb_csv},
      {"frames", fuzz_frames},
      {"names", fuzz_names},
      {"size",
       [](Text bytes) {
         std::ignore = SizeRequest::parse(bytes).of({1920, 1080});
       }},
      {"cube", [](Text bytes) { apply_to_a_colour(parse_cube(bytes)); }},
      {"captures", [](Text bytes) { apply_to_a_colour(parse_captured_table(bytes, 1)); }},
      {"conf", [](Text bytes) { import_and_export(Conf::parse(bytes, "conf")); }},
      {"coffi", fuzz_coffi},
      {"dcx", [](Text bytes) { unwrap_dcx(std::string(bytes)); }},
      {"tpf", fuzz_tpf},
      {"gparam", fuzz_gparam},
      {"xml", fuzz_gparam},
      {"dds", [](Text bytes) { lut_of_image(parse_dds(bytes).pixels, "auto", 0); }},
      {"exif", fuzz_exif},
      {"xmp", fuzz_xmp},
      {"gainmap", gain_map_of_iso},
      {"boxes", fuzz_boxes},
      {"nut", fuzz_nut},
      {"probe", ClipProbe::from_json},
      {"radiance", [](Text bytes) { read_ends(parse_radiance(bytes)); }},
      {"pfm", [](Text bytes) { read_ends(parse_pfm(bytes)); }},
      // Libraries parse these, but for Exif, ZIP lines and the layout of blocks and samples.
      {"jpeg", [](Text bytes) { read_ends(parse_jpeg(bytes)); }},
      {"tiff", fuzz_tiff},
      {"exr", fuzz_exr},
      {"layers", fuzz_layers}};
  return targets;
}

}  // namespace tonemill::test
