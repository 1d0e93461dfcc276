#include "formats/lut/ocio.h"

#include <algorithm>
#include <cstdlib>
#include <limits>
#include <sstream>

#include "core/fail.h"
#include "core/parallel.h"
#include "formats/lut/ocio_library.h"

namespace tonemill {
namespace {

ocio::ConstProcessorRcPtr processor_of(const ocio::ConstTransformRcPtr& transform) {
  return ocio::Config::CreateRaw()->getProcessor(transform);
}

std::function<void(std::span<float>)> function_of(const ocio::ConstProcessorRcPtr& processor) {
  return [cpu = processor->getOptimizedCPUProcessor(ocio::OPTIMIZATION_LOSSLESS)](std::span<float> colours) {
    for_each_band(static_cast<int>(colours.size() / 3), 4096, [&](int first, int count) {
      ocio::PackedImageDesc pixels(&colours[std::size_t{3} * first], count, 1, 3);
      cpu->apply(pixels);
    });
  };
}

Lut::Curves curves_of(const std::vector<float>& colours) {
  Lut::Curves curves;
  for (std::size_t c = 0; c < 3; ++c) {
    Table table{static_cast<int>(colours.size() / 3), 1, {}};
    for (std::size_t i = c; i < colours.size(); i += 3) table.values.push_back(colours[i]);
    curves.channels[c] = std::make_shared<Table>(std::move(table));
  }
  return curves;
}

/// Turns the library's operations into ours.
class Translator {
 public:
  static std::optional<Lut> translate(const ocio::ConstProcessorRcPtr& processor, bool keep_interpolation) {
    Translator translator;
    translator.keep_interpolation_ = keep_interpolation;
    const auto group = processor->getOptimizedProcessor(ocio::OPTIMIZATION_NONE)->createGroupTransform();
    for (int i = 0; i < group->getNumTransforms(); ++i) {
      if (!translator.add(group->getTransform(i))) return std::nullopt;
    }
    return Lut{translator.operations_};
  }

 private:
  bool add(const ocio::ConstTransformRcPtr& transform) {
    if (const auto cdl = ocio::DynamicPtrCast<const ocio::CDLTransform>(transform)) return add_cdl(*cdl);
    if (transform->getDirection() == ocio::TRANSFORM_DIR_FORWARD) {
      if (const auto matrix = ocio::DynamicPtrCast<const ocio::MatrixTransform>(transform))
        return add_matrix(*matrix);
      if (const auto range = ocio::DynamicPtrCast<const ocio::RangeTransform>(transform))
        return add_range(*range);
      if (const auto cube = ocio::DynamicPtrCast<const ocio::Lut3DTransform>(transform))
        return add_cube(*cube);

      const auto curves = ocio::DynamicPtrCast<const ocio::Lut1DTransform>(transform);
      if (curves && !curves->getInputHalfDomain() && curves->getHueAdjust() == ocio::HUE_NONE)
        return add_curves(*curves);
    }
    if (processor_of(transform)->hasChannelCrosstalk()) return false;
    add_sampled(transform);
    return true;
  }

  bool add_matrix(const ocio::MatrixTransform& transform) {
    std::array<double, 16> matrix{};
    std::array<double, 4> offset{};
    transform.getMatrix(matrix.data());
    transform.getOffset(offset.data());
    Lut::Affine affine{};
    for (std::size_t i = 0; i < 12; ++i) affine.rows[i] = i % 4 == 3 ? offset[i / 4] : matrix[i];
    operations_.emplace_back(affine);
    return true;
  }

  bool add_range(const ocio::RangeTransform& range) {
    constexpr double endless = std::numeric_limits<float>::max();
    const bool has_min = range.hasMinInValue();
    const bool has_max = range.hasMaxInValue();
    const double k = has_min && has_max ? (range.getMaxOutValue() - range.getMinOutValue()) /
                                              (range.getMaxInValue() - range.getMinInValue())
                                        : 1;
    const double b = has_min ? range.getMinOutValue() - k * range.getMinInValue()
                             : range.getMaxOutValue() - range.getMaxInValue();
    operations_.emplace_back(Lut::Affine{{k, 0, 0, b, 0, k, 0, b, 0, 0, k, b}});
    if (range.getStyle() == ocio::RANGE_CLAMP) {
      operations_.emplace_back(Lut::Clamp{has_min ? range.getMinOutValue() : -endless,
                                          has_max ? range.getMaxOutValue() : endless});
    }
    return true;
  }

  bool add_cube(const ocio::Lut3DTransform& cube) {
    const bool is_tetrahedral =
        cube.getInterpolation() == ocio::INTERP_TETRAHEDRAL || cube.getInterpolation() == ocio::INTERP_BEST;
    if (cube.getGridSize() < 2) fail("a table needs at least 2 entries a side");
    const SharedTable table = make_cube(static_cast<int>(cube.getGridSize()), [&](int r, int g, int b) {
      std::array<float, 3> entry{};
      cube.getValue(r, g, b, entry[0], entry[1], entry[2]);
      return entry;
    });
    const Interpolation own = is_tetrahedral ? Interpolation::tetrahedral : Interpolation::trilinear;
    operations_.emplace_back(Lut::Cube{table, keep_interpolation_ ? std::optional(own) : std::nullopt});
    return true;
  }

  bool add_curves(const ocio::Lut1DTransform& curves) {
    std::vector<float> colours(3 * curves.getLength());
    for (std::size_t i = 0; i < curves.getLength(); ++i)
      curves.getValue(i, colours[3 * i], colours[3 * i + 1], colours[3 * i + 2]);
    operations_.emplace_back(curves_of(colours));
    return true;
  }

  /// Its curves, and its saturation as a matrix.
  bool add_cdl(const ocio::CDLTransform& cdl) {
    const bool is_forward = cdl.getDirection() == ocio::TRANSFORM_DIR_FORWARD;
    const auto curves = ocio::DynamicPtrCast<ocio::CDLTransform>(cdl.createEditableCopy());
    curves->setSat(1);
    const double saturation = is_forward ? cdl.getSat() : 1 / cdl.getSat();
    std::array<double, 3> luma{};
    cdl.getSatLumaCoefs(luma.data());
    Lut::Affine affine{};
    for (std::size_t i = 0; i < 9; ++i)
      affine.rows[i + i / 3] = (1 - saturation) * luma[i % 3] + (i % 4 == 0 ? saturation : 0);

    const auto first = std::ssize(operations_);
    add_sampled(curves);
    std::vector<Lut::Operation> rest{affine};
    if (cdl.getStyle() == ocio::CDL_ASC)
      rest.insert(is_forward ? rest.end() : rest.begin(), Lut::Clamp{0, 1});
    operations_.insert(is_forward ? operations_.end() : operations_.begin() + first, rest.begin(),
                       rest.end());
    return true;
  }

  /// Any function of each channel alone, as dense curves over light of either sign.
  void add_sampled(const ocio::ConstTransformRcPtr& transform) {
    constexpr int half_size = 1 << 15;
    constexpr Lut::Log shaper{0x1p-16, 0x1p20};
    std::vector<float> colours;
    for (int i = -half_size; i <= half_size; ++i)
      colours.insert(colours.end(), 3, static_cast<float>(shaper.light_at(1.0 * i / half_size)));
    function_of(processor_of(transform))(colours);
    for (float& value : colours)
      value = std::isnan(value) ? 0 : std::clamp(value, -1e12F, 1e12F);  // An antilog overflows out here.
    operations_.insert(operations_.end(),
                       {shaper, Lut::Affine::from_domain({-1, -1, -1}, {1, 1, 1}), curves_of(colours)});
  }

  std::vector<Lut::Operation> operations_;
  bool keep_interpolation_ = false;
};

std::string chosen_from(std::string_view what, const std::string& name, int count,
                        const std::function<const char*(int)>& name_at) {
  Names names;
  for (int i = 0; i < count; ++i) {
    if (lower_case(names.emplace_back(name_at(i))) == lower_case(name)) return names.back();
  }
  fail("the config has no {} '{}'; {}", what, name, suggest(name, names));
}

void fill_defaults(const ocio::Config& config, OcioView& view) {
  if (view.display.empty()) view.display = config.getDefaultDisplay();
  view.display = chosen_from("display", view.display, config.getNumDisplaysAll(),
                             [&](int i) { return config.getDisplayAll(i); });
  const char* display = view.display.c_str();
  if (view.view.empty()) view.view = config.getDefaultView(display);
  view.view = chosen_from("view", view.view, config.getNumViews(display),
                          [&](int i) { return config.getView(display, i); });
  if (const char* usual = name_of_linear_rec709(config); view.source.empty() && usual != nullptr)
    view.source = usual;
  if (view.source.empty()) fail("give the config's name for linear Rec.709 with the key 'source'");
}

ocio::ConstProcessorRcPtr processor_of(const ocio::ConstConfigRcPtr& config, const OcioView& view) {
  const auto transform = ocio::DisplayViewTransform::Create();
  transform->setSrc(view.source.c_str());
  transform->setDisplay(view.display.c_str());
  transform->setView(view.view.c_str());
  if (view.look.empty()) return config->getProcessor(transform);
  const auto pipeline = ocio::LegacyViewingPipeline::Create();
  pipeline->setDisplayViewTransform(transform);
  pipeline->setLooksOverrideEnabled(true);
  pipeline->setLooksOverride(view.look.c_str());
  return pipeline->getProcessor(config);
}

/// A config or a CTF file can name further files.
Names files_of(const ocio::Processor& processor) {
  const ocio::ConstProcessorMetadataRcPtr metadata = processor.getProcessorMetadata();
  Names files;
  for (int i = 0; i < metadata->getNumFiles(); ++i) files.emplace_back(metadata->getFile(i));
  return files;
}

}  // namespace

Lut read_lut_with_ocio(const Path& path) {
  return with_ocio([&] {
    ocio::ClearAllCaches();  // The library remembers a file by its name.
    const auto file = ocio::FileTransform::Create();
    file->setSrc(absolute_path(path).string().c_str());
    const ocio::ConstProcessorRcPtr processor = processor_of(file);
    std::optional<Lut> lut = Translator::translate(processor, false);
    if (!lut) fail("unsupported: it holds an operation that is not a matrix, a curve or a table");
    lut->other_files = files_of(*processor);
    return *lut;
  });
}

OcioTransform open_ocio_view(OcioView& view) {
  return with_ocio([&] {
    ocio::ClearAllCaches();
    const ocio::ConstConfigRcPtr config = ocio::Config::CreateFromFile(view.config.c_str());
    fill_defaults(*config, view);
    const ocio::ConstProcessorRcPtr processor = processor_of(config, view);
    return OcioTransform{function_of(processor), Translator::translate(processor, true),
                         files_of(*processor)};
  });
}

Lut OcioTransform::sampled(int size) const {
  constexpr Lut::Log shaper{0x1p-7, 0x1p10};
  const SharedTable lattice = make_cube(size, [&](int r, int g, int b) {
    return std::array{shaper.light_at(r / (size - 1.0)), shaper.light_at(g / (size - 1.0)),
                      shaper.light_at(b / (size - 1.0))};
  });
  std::vector<float> colours;
  for (auto entry = lattice->values.begin(); entry != lattice->values.end(); entry += cube_channels)
    colours.insert(colours.end(), entry, entry + 3);
  apply(colours);
  return {{shaper, Lut::Cube{make_cube(size, [&](int r, int g, int b) {
             return std::span(&colours[std::size_t{3} * (r + size * (g + size * b))], 3);
           })}}};
}

std::string clf_text(const std::optional<Lut::Log>& shaper, const Table& cube, const Names& comments) {
  return with_ocio([&] {
    const auto group = ocio::GroupTransform::Create();
    group->getFormatMetadata().setID("tonemill");
    for (const std::string& comment : comments)
      group->getFormatMetadata().addChildElement(ocio::METADATA_DESCRIPTION, printable(comment).c_str());
    if (shaper) {
      const auto log = ocio::LogAffineTransform::Create();
      log->setLinSideSlopeValue({1 / shaper->knee, 1 / shaper->knee, 1 / shaper->knee});
      log->setLinSideOffsetValue({1, 1, 1});
      log->setLogSideSlopeValue({1 / shaper->stops(), 1 / shaper->stops(), 1 / shaper->stops()});
      group->appendTransform(log);
    }
    const auto table = ocio::Lut3DTransform::Create(cube.size);
    table->setInterpolation(ocio::INTERP_TETRAHEDRAL);
    for (int i = 0; i < cube.size * cube.size * cube.size; ++i) {
      const float* entry = &cube.values[std::size_t{cube_channels} * i];
      table->setValue(i % cube.size, i / cube.size % cube.size, i / cube.size / cube.size, entry[0], entry[1],
                      entry[2]);
    }
    group->appendTransform(table);
    std::ostringstream text;
    group->write(ocio::Config::CreateRaw(), "Academy/ASC Common LUT Format", text);
    return text.str();
  });
}

}  // namespace tonemill
