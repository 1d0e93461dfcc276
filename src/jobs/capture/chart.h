#pragma once

#include "core/files.h"
#include "core/image.h"
#include "core/lut.h"
#include "core/signal.h"

namespace tonemill {

// The chart that is sent through another program, and what comes back.

/// The colours of a chart's patches, or what a program made of them. Each is a row of planar floats.
struct Patches {
  Image greys;    ///< Black, then even in stops from 1e-4 to 1e4.
  Image lattice;  ///< Red varies fastest.
  Image tuning;   ///< Colours such as photographs hold, for fitting and for choosing between fits.
  Image testing;  ///< More of the same, which are only ever measured.
};

/// Along each side of the lattice.
const std::vector<double>& lattice_levels();

const Patches& chart_colours();

/// A half-float OpenEXR in linear Rec.709.
void write_chart(const Path& path);

/// Fails unless the file is that chart.
void check_chart(const Path& path);

struct ChartResult {
  Patches patches;  ///< As stored.
  Signal signal;
  bool holds_light;  ///< Linear floats, which go above 1. Linear codes do not.
};

/// A picture that is not of the chart, whole and in place, is refused with the cause.
ChartResult read_chart_result(const Path& path, const std::optional<std::string>& space);

}  // namespace tonemill
