#include "jobs/export/bake.h"

#include <algorithm>

#include "analysis/accuracy.h"
#include "colour/apply_lut.h"
#include "colour/encoding.h"
#include "core/samples.h"
#include "engine/output_files.h"
#include "formats/lut/cube.h"
#include "formats/lut/image_layout.h"
#include "formats/lut/lut_file.h"
#include "formats/lut/ocio.h"
#include "graph/evaluate.h"
#include "graph/functions.h"
#include "jobs/export/ocio_config.h"

namespace tonemill {
namespace {

std::vector<LutTarget> lut_targets() {
  using enum LutTarget::Reading;
  const std::vector<int> any_size{33, 49, 65, 97, 129};
  std::vector<LutTarget> all{
      {"cube", ".cube", any_size, "", "", "3D table, red fastest",
       "as a 3D LUT, with tetrahedral interpolation", tetrahedral},
      {"clf", ".clf", any_size, "", "", "Common LUT Format",
       "in any program with OpenColorIO 2, as a file transform", tetrahedral},
      {"ocio", ".ocio", {}, "", "", ""},
      {"unreal",
       ".png",
       {16},
       "srgb",
       "strip",
       "strip: blue across the tiles, green down",
       "import it with Mip Gen Settings NoMipmaps and Texture Group ColorLookupTable, and make it a post "
       "process volume's Color Grading LUT"},
      {"unity",
       ".png",
       {32, 64},
       "srgb",
       "unity",
       "strip: blue across the tiles, green up",
       "import it with sRGB off, no compression, no mipmaps and wrap mode Clamp; set the URP asset's LUT "
       "size to {0}; and give it to a volume's Color Lookup",
       trilinear,
       true},
      {.name = "unity-hdr",
       .extension = ".cube",
       .sizes = {32, 65},
       .space = "logc-unity",
       .layout = "",
       .about = "3D table, red fastest",
       .how_to_load = "set the HDRP asset's Grading LUT Size to {0}; in a volume's Tonemapping, choose the "
                      "mode External, with this as its Lookup Texture",
       .size_is_the_engines = true,
       .has_fixed_space = true,
       .gives = Signal()},
      {"godot",
       ".png",
       {64},
       "srgb",
       "strip",
       "strip: blue across the tiles, green down",
       "import it as Texture3D, lossless, with {0} horizontal slices and 1 vertical; make it the "
       "environment's Adjustments > Color Correction",
       trilinear_without_offset},
      {"reshade",
       ".png",
       {32, 64},
       "srgb",
       "strip",
       "strip: blue across the tiles, green down",
       "put it in a texture folder; in LUT.fx, name it as fLUT_TextureName, and set fLUT_TileSizeXY and "
       "fLUT_TileAmount to {0}"}};
  for (const Product& product : products()) append(all, product.lut_targets);
  return all;
}

LutTarget lut_target_named(const std::string& name) {
  return lut_targets()[index_of_option("target", name, bake_target_names())];
}

TableLook table_look_for(Look look, const BakeJob& job, const LutTarget& target, const InputFiles& files) {
  if (target.set_paper_white != nullptr) {
    target.set_paper_white(look, job.paper_white_nits);
  } else if (job.paper_white_nits) {
    wrong_option({"paper_white"}, fmt::format("the target {} has none", target.name));
  }
  return {look, job.pointwise, files, {.sdr_signal = target.gives}};
}

/// As a reader makes it of a curve with an entry at each multiple of `step`.
LutSpace in_straight_pieces(const LutSpace& curve, double step) {
  LutSpace pieces = curve;
  pieces.encode = [=](const Value& x) {
    const Value below = floor(x / step);
    return mix(curve.encode(below * step), curve.encode((below + 1) * step), x / step - below);
  };
  pieces.decode = [=](const Value& code) {
    const Value below = floor(curve.decode(code) / step);
    const Value low = curve.encode(below * step);
    return step * (below + saturate((code - low) / max(curve.encode((below + 1) * step) - low, 1e-12)));
  };
  return pieces;
}

class Bake {
 public:
  Bake(const BakeJob& job, const LutTarget& target, TableLook look)
      : job_(job),
        target_(target),
        look_(std::move(look)),
        output_(look_.planned().results[0].signal),
        space_name_(choose_space()) {}

  Notes run(const OutputFiles& outputs) {
    outputs.check(job_.output, Naming::guarded);
    check_exposure();
    choose_test_colours();
    if (space_name_ == "log") fit_shaper();
    Difference difference;
    for (const int size : sizes()) {
      const std::unique_ptr<AtomicFile> file = outputs.create(job_.output, Naming::guarded);
      write(*file, cube_of(size));
      const Lut lut = read_lut(file->draft(), is_text() ? "auto" : target_.layout);
      difference = measure(lut, size, embeds_shaper());
      if (difference.delta_e.worst > job_.max_error.value_or(difference.delta_e.worst)) continue;
      outputs.commit(*file, Naming::guarded);
      return report(size, difference);
    }
    fail(
        "even at size {}, the worst error is {:.3g} ΔE ITP, past the {} that was allowed; nothing was "
        "written",
        sizes().back(), difference.delta_e.worst, *job_.max_error);
  }

 private:
  /// A table that is fed a picture for a display gets light that has been exposed already.
  void check_exposure() const {
    if (space().is_for_scenes && !space().primaries) return;
    constexpr double darkest_stops = -5;
    const double white = space().primaries ? reference_white_nits / look_.light().nits_per_unit : 1;
    const double stops = std::log2(white / scene_unit());
    if (stops > darkest_stops) return;
    wrong_call({"take its exposure out with", {"set"}},
               "the look is for a scene in other units: it would put this input's white {:.1f} stops under "
               "its own, and the table would be nearly black",
               -stops);
  }

  void choose_test_colours() {
    const bool takes_scenes = space().is_for_scenes || space().primaries;
    colours_ = takes_scenes ? compute(scene_test_colours(), [&](const Value& c) { return scene_light(c); })
                            : compute(code_test_colours(), space().decode);
    expected_ = look_.run(colours_);
  }

  [[nodiscard]] bool is_text() const { return target_.layout.empty(); }
  [[nodiscard]] bool lacks_offset() const {
    return target_.reading == LutTarget::Reading::trilinear_without_offset;
  }

  [[nodiscard]] LutSpace space() const {
    LutSpace chosen = lut_space(space_name_, look_.light(), shaper_);
    if (job_.shaper_primaries) chosen.primaries = Primaries::named(*job_.shaper_primaries);
    return embeds_shaper() && target_.name == "cube"
               ? in_straight_pieces(chosen, shaper_.top / (shaper_curve_size(shaper_) - 1))
               : chosen;
  }

  /// A .cube that is asked for a log input is left without, for the readers that take only a 3D table.
  [[nodiscard]] bool embeds_shaper() const {
    return space_name_ == "log" && (target_.name == "clf" || (target_.name == "cube" && !job_.shaper));
  }

  [[nodiscard]] bool is_tone_mapper() const {
    const auto& steps = look_.planned().steps;
    return !steps.empty() && steps.back().result.signal.referred != Referred::scene;
  }

  [[nodiscard]] std::string choose_space() const {
    if (job_.shaper && target_.has_fixed_space)
      wrong_option({"shaper"},
                   fmt::format("the input of the target {} is always {}", target_.name, target_.space));
    if (job_.shaper_primaries) {
      index_of_option("shaper_primaries", *job_.shaper_primaries, Primaries::names());
      if (job_.shaper.value_or("log") == "log")
        wrong_option({"shaper_primaries"}, "they go with a named input", {{"such as", {"shaper", "logc3"}}});
    }
    if (job_.shaper) return lut_space_names()[index_of_option("shaper", *job_.shaper, lut_space_names())];
    if (!target_.space.empty()) return target_.space;
    if (!look_.planned().input.is_linear()) return name_of(look_.planned().input.transfer);
    return is_tone_mapper() ? "log" : "srgb";
  }

  /// What the look exposes to 1.
  [[nodiscard]] double scene_unit() const {
    const PlannedLook& planned = look_.planned();
    return 1 / evaluate(planned.gain(), planned.plan.uniforms)[0];
  }

  /// Test colours, in the look's units. HDR10 cannot hold the brightest.
  [[nodiscard]] Value scene_light(const Value& c) const {
    const Value light = convert(c * scene_unit(), {}, look_.light());
    return space_name_ == "pq" || space_name_ == "hlg" ? min(light, evaluate(space().decode(rgb(1, 1, 1)))[0])
                                                       : light;
  }

  [[nodiscard]] std::vector<int> sizes() const {
    std::vector<int> list = target_.sizes;
    list.back() = job_.most_size.value_or(list.back());
    const int size = job_.size.value_or(list[0]);
    if (list.size() == 1 && size != list[0])
      wrong_call("the target {} has a fixed size of {}", target_.name, list[0]);
    if (size < 2 || size > list.back())
      wrong_option({"size", std::to_string(size)}, fmt::format("it must be from 2 to {}", list.back()));
    if (target_.size_is_the_engines) return {size};
    if (job_.max_error && size < 17 && list.size() > 1) list.insert(list.begin(), 17);
    std::erase_if(list, [&](int other) { return other <= size; });
    list.insert(list.begin(), size);
    return list;
  }

  [[nodiscard]] SharedTable cube_of(int size) const {
    LutSpace at_entries = space();
    // Such an engine finds an entry at its texel's centre. The ends stay, so that black and white do.
    if (lacks_offset()) {
      at_entries.decode = [size, decode = at_entries.decode](const Value& u) {
        return decode(select(abs(u - 0.5) < 0.4999, (u * (size - 1) + 0.5) / size, u));
      };
    }
    const Image entries = look_.run(look_.lattice(size, at_entries));
    return make_cube(size, [&](int r, int g, int b) {
      return std::array{entries.get(r + size * g, b, 0), entries.get(r + size * g, b, 1),
                        entries.get(r + size * g, b, 2)};
    });
  }

  [[nodiscard]] Difference measure(const Lut& lut, int size, bool takes_light) const {
    const Interpolation interpolation = target_.reading == LutTarget::Reading::tetrahedral
                                            ? Interpolation::tetrahedral
                                            : Interpolation::trilinear;
    Signal shown = output_;
    if (shown.is_linear() && target_.gives && !target_.code_bits)
      shown.transfer = Transfer::srgb;  // As its engine will.
    const auto as_shown = [&](const Value& c) { return shown == output_ ? c : convert(c, output_, shown); };
    const Image got = compute(colours_, [&](const Value& c) {
      const Value fed = takes_light ? c : look_.shaped(c, space());
      return as_shown(apply_lut(lut, lacks_offset() ? (fed * size - 0.5) / (size - 1) : fed, interpolation));
    });
    return difference_between(got, compute(expected_, as_shown), shown, (1 << code_bits()) - 1);
  }

  [[nodiscard]] int code_bits() const { return target_.code_bits.value_or(output_.is_absolute() ? 10 : 8); }

  /// The top is where clipping the light stops mattering; the knee is then whichever gives the least error.
  void fit_shaper() {
    shaper_.top = scene_unit();
    for (int stops = 0; stops < 10; ++stops, shaper_.top *= 2) {
      const Image clipped = look_.run(compute(colours_, [&](const Value& c) { return min(c, shaper_.top); }));
      if (difference_between(clipped, expected_, output_, 255).codes.worst < 1) break;
    }
    shaper_.top = shortest(shaper_.top);
    std::pair<double, double> best{std::numeric_limits<double>::infinity(), 0};
    for (int stops = -12; stops <= 0; ++stops) {
      shaper_.knee = shortest(std::ldexp(scene_unit(), stops));
      const int size = std::min(sizes()[0], 33);
      const auto [delta_e, codes] = measure({{Lut::Cube{cube_of(size)}}}, size, false);
      best = std::min(
          best, {delta_e.percentile_99 + delta_e.mean + codes.percentile_99 + codes.mean, shaper_.knee});
    }
    shaper_.knee = best.second;
  }

  [[nodiscard]] std::string describe_input() const {
    const Signal light = look_.light();
    if (embeds_shaper()) return "linear " + light.primaries.name() + " light; the file holds its own shaper";
    if (space_name_ == "log") {
      return fmt::format(
          "log2(1 + x / {}) / {:.9g} of each channel x of linear {} light, which reaches 1 at {}",
          shaper_.knee, shaper_.stops(), light.primaries.name(), shaper_.top);
    }
    const std::string units =
        space_name_ == "pq" ? fmt::format(" (HDR10), with paper white at {} cd/m²", light.nits_per_unit) : "";
    const std::string encoding = space_name_ == "gamma" ? "gamma 2.2" : space_name_;
    return fmt::format("{}-encoded {}{}", encoding, space().primaries.value_or(light.primaries).name(),
                       units);
  }

  [[nodiscard]] Names lut_stage_settings() const {
    Names settings{"space=" + (embeds_shaper() ? "linear" : space_name_),
                   "output=" + name_of(output_.transfer)};
    if (!space().primaries || job_.shaper_primaries)
      settings.push_back("primaries=" + job_.shaper_primaries.value_or(look_.light().primaries.name()));
    if (!output_.primaries.matches(rec709))
      settings.push_back("output_primaries=" + output_.primaries.name());
    if (space_name_ == "log" && !embeds_shaper())
      settings.push_back(fmt::format("log_knee={} log_top={}", shaper_.knee, shaper_.top));
    return settings;
  }

  void write(AtomicFile& file, const SharedTable& cube) const {
    const Names comments{"Baked by Tonemill", "Input: " + describe_input(), "Output: " + output_.describe(),
                         settings_comment(lut_stage_settings())};
    if (target_.extension == ".cube")
      return file.write(embeds_shaper() ? cube_text(shaper_, *cube, comments) : cube_text(*cube, comments));
    if (target_.name == "clf")
      return file.write(clf_text(embeds_shaper() ? std::optional(shaper_) : std::nullopt, *cube, comments));
    if (target_.own_format != nullptr) return file.write(target_.own_format(*cube));
    write_image(file, output_format_of(job_.output), image_of_cube(*cube, target_.layout),
                {.transfer = Transfer::srgb}, 8);
  }

  [[nodiscard]] Notes report(int size, const Difference& difference) const {
    Names lines{fmt::format("{}: {}³, {}", job_.output.string(), size, target_.about),
                "feed it: " + describe_input(),
                "load it: " + fmt::format(fmt::runtime(target_.how_to_load), size),
                fmt::format("read it: {}, {}",
                            target_.reading == LutTarget::Reading::tetrahedral ? "tetrahedral" : "trilinear",
                            lacks_offset() ? "at x itself"
                                           : fmt::format("between texel centres, at (x * {} + 0.5) / {}",
                                                         size - 1, size)),
                "it gives: " + output_.describe(),
                "error in ΔE ITP: " + difference.delta_e.describe(),
                fmt::format("error in {}-bit codes: {}", code_bits(), difference.codes.describe())};
    if (target_.remarks != nullptr) append(lines, target_.remarks(look_.light()));
    Notes notes = notes_of(Note::Kind::output, lines);
    if (embeds_shaper() && target_.name == "cube") {
      notes.push_back({Note::Kind::output,
                       {"Resolve and OpenColorIO read its shaper",
                        {{"for a program that takes only a 3D table, such as ffmpeg, name its input, as with",
                          {"shaper", "acescct"}}}}});
    }
    if (is_tone_mapper() && !space().is_for_scenes && !space().primaries) {
      notes.push_back({Note::Kind::advice,
                       {"this input stops at 1, so the look's highlights are not in the table",
                        {{"for an engine that can feed HDR, use", {"shaper", "log"}}}}});
    }
    append(notes, look_.planned().notes);
    return notes;
  }

  const BakeJob& job_;
  const LutTarget& target_;
  TableLook look_;
  Signal output_;
  std::string space_name_;
  Lut::Log shaper_{1, 1};
  Image colours_;
  Image expected_;
};

}  // namespace

Names bake_target_names() {
  Names names;
  for (const LutTarget& target : lut_targets()) names.push_back(target.name);
  return names;
}

std::string bake_target_extension(const std::string& target) { return lut_target_named(target).extension; }

std::vector<Path> files_of_bake(const BakeJob& job) {
  if (job.target != "ocio") return {job.output};
  return {job.output, table_of_view(job, false), table_of_view(job, true)};
}

Notes bake(const BakeJob& job, const InputFiles& files) {
  LutTarget target = lut_target_named(job.target);
  if (lower_case(job.output.extension().string()) != target.extension)
    wrong_call("the target {} is written as a {} file", target.name, target.extension);
  if (job.max_error && !(*job.max_error > 0)) wrong_option({"max_error"}, "it must be above 0");
  if (target.name == "ocio") return bake_ocio_config(job, files);
  if (job.base) wrong_option({"base"}, "it is for the target ocio");
  Look look = choose_look(job.look, files).look;
  const Names on_part = target.take_part != nullptr ? target.take_part(look, target) : Names();
  Notes report =
      Bake(job, target, table_look_for(look, job, target, files)).run(OutputFiles(files, job.overwrite));
  append(report, notes_of(Note::Kind::look, on_part));
  return report;
}

}  // namespace tonemill
