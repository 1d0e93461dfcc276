#include "products/xbox/xbox.h"

#include <algorithm>

#include "formats/dds.h"
#include "formats/lut/image_layout.h"
#include "look/look_file.h"
#include "tonemill/xbox.h"

namespace tonemill {
namespace {

constexpr Signal table_output{};

bool is_xbox_table(const Path& path, const std::string& /*start*/) {
  return lower_case(path.extension().string()) == ".dds";
}

ChosenLook driver_with_table(const Names& paths, const ImageFile* /*image*/, const ImportOptions& /*options*/,
                             const InputFiles& files) {
  const std::string& path = paths.back();
  if (std::ranges::count(FileAssets(files).lut(path, "auto", 0).usual_settings, "space=pq") == 0)
    wrong_call("{} is not an Xbox table; apply it with the stage 'lut'", path);
  ChosenLook driver{built_in_look("xbox-driver"), path};
  driver.look.step("xbox.driver").args.set("file", path);
  return driver;
}

void check_is_hdr10(const Signal& delivered) {
  if (delivered.transfer == Transfer::pq) return;
  wrong_option({"sdr"}, "it goes beside an HDR10 picture",
               {{"add", {"peak_nits"}}, {"use", {"set", "output.encoding=pq"}}});
}

/// An HDR look, followed by what the driver makes of its picture.
std::optional<Companion> sdr_capture(const Look& look, const OutputOptions& options) {
  if (options.sdr_lut && !options.sdr)
    wrong_option({"sdr_lut"}, "there is no capture to make with it", {{"name one with", {"sdr"}}});
  if (!options.sdr) return std::nullopt;
  Companion capture{*options.sdr, look, {}, check_is_hdr10};
  capture.look.add("linear");
  capture.look.add("primaries").args.set("to", rec2020.name());
  Step& driver = capture.look.add("xbox.driver");
  capture.look.output = Arguments(output_parameters());
  if (options.sdr_lut) {
    driver.args.set("file", *options.sdr_lut);
  } else {
    capture.notes.push_back(
        {Note::Kind::approximation,
         {"in the SDR picture, Reinhard stands in for the Xbox driver's unpublished tone mapper"}});
  }
  return capture;
}

void set_paper_white(Look& look, std::optional<double> nits) {
  if (!nits && look.input.is_given("nits_per_unit")) return;
  Origin{"paper white", Error::Kind::wrong_call}.blame(
      [&] { look.input.set("nits_per_unit", nits.value_or(XboxToneMapper::usual_paper_white_nits)); });
}

std::string volume_of(const Table& cube) {
  std::vector<std::uint32_t> texels(cube.values.size() / cube_channels);
  pack_rgb10a2(image_of_cube(cube, "fromsoft"), texels);  // Slices one below another.
  return rgb10a2_volume(cube.size, texels);
}

Names remarks_on_table(const Signal& light) {
  if (light.primaries.matches(rec2020)) return {};
  return {"the look runs in " + light.primaries.name() + ", where Microsoft's recipe tone-maps in rec2020"};
}

}  // namespace

Product xbox_product() {
  return {.holds_settings = is_xbox_table,
          .import = driver_with_table,
          .companion = sdr_capture,
          .lut_targets = {{.name = "xbox",
                           .extension = ".dds",
                           .sizes = {XboxToneMapper::size},
                           .space = "pq",
                           .layout = "auto",
                           .about = "R10G10B10A2_UNORM volume for SetHDRToneMapper",
                           .how_to_load = "with DirectX's ordinary DDS loader; the Xbox loader in "
                                          "Microsoft's sample takes only tiled files",
                           .has_fixed_space = true,
                           .gives = table_output,
                           .code_bits = 10,
                           .set_paper_white = set_paper_white,
                           .own_format = volume_of,
                           .remarks = remarks_on_table}}};
}

TableLook xbox_table_look(Look look, double paper_white_nits, const InputFiles& files) {
  set_paper_white(look, paper_white_nits);
  return {std::move(look), {}, files, {.sdr_signal = table_output, .stays_live = true}};
}

}  // namespace tonemill
