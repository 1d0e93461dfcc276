#include "engine/ocio_tables.h"

#include "analysis/accuracy.h"
#include "colour/apply_lut.h"
#include "core/fail.h"
#include "core/samples.h"
#include "formats/lut/ocio.h"
#include "graph/functions.h"

namespace tonemill {

Lut checked_ocio_view(OcioView& view, double max_error_codes) {
  const OcioTransform transform = open_ocio_view(view);
  const Image colours = scene_test_colours();
  const Image library = Image::interleaved(colours.extent, 3, Sample::f32);
  copy_pixels(colours, library);
  transform.apply(
      {library.channels[0].at<float>(0, 0), library.channels[0].at<float>(0, library.extent.height)});
  const Image expected = compute(library, saturate);

  Spread error;
  for (const int size : {0, 65, 129}) {
    if (size == 0 && !transform.in_steps) continue;
    Lut lut = size == 0 ? *transform.in_steps : transform.sampled(size);
    error = difference_between(compute(colours, [&](const Value& c) { return saturate(apply_lut(lut, c)); }),
                               expected, {}, 255)
                .codes;
    if (error.percentile_99 > max_error_codes) continue;
    lut.notes.push_back(fmt::format("{} on {}, {}; 8-bit codes from OpenColorIO: {}", view.view, view.display,
                                    size == 0 ? "step for step" : fmt::format("as a {}³ table", size),
                                    error.describe()));
    lut.other_files = transform.files;
    return lut;
  }
  fail("no table holds the view '{}' within {} codes ({}); raise max_error to accept that", view.view,
       max_error_codes, error.describe());
}

}  // namespace tonemill
