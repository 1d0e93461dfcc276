#pragma once

#include "graph/evaluate.h"
#include "jobs/render.h"

namespace tonemill {

/// A part of a picture, as the page shows it.
struct ViewRequest {
  double scale = 1;
  /// Resize the light and then run the look, which is quick. Otherwise shrink the finished picture.
  bool is_draft = false;
  bool in_stops = false;                     ///< False colour, of the light that the tone mapper gets.
  std::array<double, 4> region{0, 0, 1, 1};  ///< Left, top, right and bottom, as shares of the picture.
};

struct View {
  Image rgba;     ///< Bytes, with no padding and straight alpha.
  int left, top;  ///< In the scaled picture.
  Extent scaled, full;
  Names notes;
  std::map<std::string, Range> slider_ranges;
};

struct FalseColour {
  double below_stops;  ///< From mid grey.
  std::array<double, 3> colour;
};
const std::vector<FalseColour>& false_colours();

struct ProbedStep {
  std::string id;
  Triple value;
  std::string signal;
};

/// Renders one picture through look after look, keeping what they have in common. One thread at a time.
class Previewer {
 public:
  /// Reads the job's picture, unless it is the one in hand and its file is unchanged. If that fails, the old
  /// one stays.
  const ImageFile& show(const RenderJob& job);

  /// At a scale of 1 and in SDR, these are the codes of an 8-bit PNG.
  View view(Look look, const ViewRequest& request);
  /// The pixel as it is read, then after each stage. The position is in shares of the picture.
  std::vector<ProbedStep> probe(const Look& look, double across, double down);

 private:
  PlannedLook plan(const Look& look, std::optional<SizeRequest> size, PlanOutput output);
  std::pair<std::shared_ptr<const Renderer>, std::unique_ptr<Frame>> start(const PlannedLook& planned,
                                                                           FrameState& state);

  RenderJob job_;
  std::string shown_;
  ImageFile image_;
  bool light_spreads_ = false;  ///< In the last look, and so most likely in the next.
  KeptPictures kept_;
  SharedWork shared_;
  LayerCache layers_{std::size_t{768} << 20};
};

}  // namespace tonemill
