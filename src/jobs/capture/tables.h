#pragma once

#include "jobs/capture/response.h"

namespace tonemill {

// Measured codes as tables, which take light in `capture_shaper`.

/// A curve for each channel, from the grey ramp.
Lut measured_curves(const Image& grey_codes);

/// How a cube fills the space between the lattice's points. Which is best depends on the program.
struct Filling {
  /// The way between two levels is that of the grey ramp, which suits a program that works on each channel
  /// alone. Otherwise it is even in stops.
  bool follows_greys = false;
  /// Clipped points can be carried on past black and white, so that the clip falls between points, where it
  /// belongs. Lines along the axes alone do not cross the ridges of a program that works on the largest
  /// channel.
  enum class Unclip { no, along_axes, every_way } unclip = Unclip::no;
  double white = 1;  ///< The value at which it clips.
};

Lut measured_cube(const Image& lattice_values, const Image& grey_values, Filling filling);

/// Each way that a cube can be made of these.
std::vector<Candidate> cube_candidates(const Response& response, const Patches& values);

/// What a table must hold for the greys and the lattice: the codes themselves, or for an operator its light,
/// in `capture_shaper`, with the response undone.
Patches table_values(const Response& response, const Patches& codes);

/// `gives` is the space of the table's values, if they are not what `table_values` gave.
Candidate table_candidate(const Response& response, Lut table, std::string form,
                          const std::optional<std::string>& gives = {});

}  // namespace tonemill
