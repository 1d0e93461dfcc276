#include "targets.h"

#include <map>

#include "colour/apply_lut.h"
#include "core/platform.h"
#include "formats/corona/coffi.h"
#include "formats/corona/coffi_container.h"
#include "formats/corona/elements.h"
#include "formats/csv.h"
#include "formats/dds.h"
#include "formats/fromsoft/dcx.h"
#include "formats/fromsoft/tpf.h"
#include "formats/jpeg.h"
#include "formats/lut/captures.h"
#include "formats/lut/cube.h"
#include "formats/lut/image_layout.h"
#include "formats/pfm.h"
#include "formats/radiance.h"
#include "graph/evaluate.h"
#include "importers/corona.h"
#include "importers/fromsoft.h"
#include "jobs/batch/frame_numbers.h"
#include "jobs/file_assets.h"
#include "look/look_file.h"
#include "look/planner.h"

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
  FileAssets assets;
  if (look.files().empty()) plan_look(look, {{24, 12}}, {PlanOutput::Form::codes}, assets);
}

void fuzz_look(std::string_view bytes) {
  if (bytes.find('\n') != std::string_view::npos) return plan_without_files(parse_look(bytes, "look"));
  Look look = built_in_look("gt7");
  bytes.starts_with('!') ? look.set_from_text(bytes.substr(1)) : look.add_from_text(bytes, {});
  plan_without_files(look);
}

void fuzz_lists(std::string_view bytes) {
  const Path name(bytes.substr(std::min<std::size_t>(bytes.size(), 1)));
  if (bytes.starts_with('f')) return void(parse_frames(name.string().substr(0, 12)));
  if (bytes.starts_with('s')) return void(Shard::parse(name.string()));
  if (bytes.starts_with('z')) return void(SizeRequest::parse(name.string()).of({1920, 1080}));
  if (!bytes.starts_with('p')) return void(read_rgb_csv(bytes));
  for (const std::optional<FramePattern>& pattern :
       {FramePattern::typed(name), FramePattern::of_file(name)}) {
    if (pattern) std::ignore = pattern->path_of(pattern->number_in(name).value_or(-7));
  }
}

void fuzz_cube(std::string_view bytes) {
  const Lut lut = holds_captures(bytes) ? parse_captured_table(bytes, 1) : parse_cube(bytes);
  evaluate(apply_lut(lut, rgb(0.2, -1, 7)));
}

void fuzz_conf(std::string_view bytes) {
  Conf conf;
  override_conf(conf, Conf::parse(bytes, "conf"));
  const Look look = import_corona(conf, {.skip_missing = true}).look;
  plan_without_files(look);
  std::ignore = export_corona(look, conf).conf.text();
}

/// Its three sections, with two marks between, since the container's checksums would stop every change.
void fuzz_coffi(std::string_view bytes) {
  const std::size_t first = bytes.find("|||");
  const std::size_t last = bytes.rfind("|||");
  if (last == std::string_view::npos || last < first + 3) return void(decode_coffi(bytes));
  encode_coffi(decode_coffi(
      pack_coffi({std::string(bytes.substr(0, first)), std::string(bytes.substr(first + 3, last - first - 3)),
                  std::string(bytes.substr(last + 3))})));
}

void fuzz_package(std::string_view bytes) {
  const std::string inner = unwrap_dcx(std::string(bytes));
  const std::vector<Texture> textures = parse_tpf(inner);
  std::ignore = textures[find_strip(names_of(textures), 0, "m10_00")].strip();
}

void fuzz_exr(std::string_view bytes) {
  static const std::shared_ptr<const Path> folder(new Path(make_private_folder()), [](const Path* path) {
    remove_all(*path);
    delete path;
  });
  write_file(*folder / "in.exr", bytes);
  if (!bytes.starts_with("\x76\x2f\x31\x01")) return;
  const ImageFile file = open_image(*folder / "in.exr");
  read_ends(file);
  elements_of(file);
}

}  // namespace

const std::map<std::string, std::function<void(std::string_view)>>& fuzz_targets() {
  static const std::map<std::string, std::function<void(std::string_view)>> targets{
      {"look", fuzz_look},
      {"lists", fuzz_lists},
      {"cube", fuzz_cube},
      {"conf", fuzz_conf},
      {"coffi", fuzz_coffi},
      {"package", fuzz_package},
      {"exr", fuzz_exr},
      {"gparam",
       [](std::string_view bytes) {
         for (const Game game : {Game::sekiro, Game::elden_ring})
           import_draw_parameters(game, {{parse_gparam(bytes)}}, 3);
       }},
      {"dds", [](std::string_view bytes) { lut_of_image(parse_dds(bytes).pixels, "auto", 0); }},
      // Of a JPEG, only the Exif is ours to parse.
      {"pictures", [](std::string_view bytes) {
         read_ends((bytes.starts_with('#') ? parse_radiance
                                           : (bytes.starts_with('P') ? parse_pfm : parse_jpeg))(bytes));
       }}};
  return targets;
}

}  // namespace tonemill::test
