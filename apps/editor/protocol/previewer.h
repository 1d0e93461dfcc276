#pragma once

#include "graph/evaluate.h"
#include "jobs/picture.h"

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
  Image rgba = {};        ///< Bytes, with no padding and straight alpha.
  int left = 0, top = 0;  ///< In the scaled picture.
  Extent scaled = {}, full = {};
  Notes notes = {};
  std::map<std::string, Range> slider_ranges = {};
};

struct ProbedStep {
  std::string id;
  Triple value = {};
  std::string signal = {};
};

/// Renders one picture through look after look, keeping what they have in common. One thread at a time.
class Previewer {
 public:
  Previewer(const SessionOptions& options, const Reach& reach)
      : session_(options, reach, Session::Keeps::pictures) {}

  /// Reads the picture, unless it is the one in hand and its file is unchanged. If that fails, the old one
  /// stays.
  const Scene& show(const std::string& path, const RenderOptions& options);

  /// At a scale of 1 and in SDR, these are the codes of an 8-bit PNG.
  View view(Look look, const ViewRequest& request);
  /// The pixel as it is read, then after each stage. The position is in shares of the picture.
  std::vector<ProbedStep> probe(const Look& look, double across, double down);
  /// The colour around a place as the stage `id` gets it, scaled so that its largest channel is 1.
  Triple pick(const Look& look, const std::string& id, double across, double down);

  /// It rises whenever a file that a look has read is found to have changed.
  int look_revision();

 private:
  Session session_;
  std::string shown_;
  Scene scene_;
  std::map<Path, std::string> look_file_stamps_;
  int look_revision_ = 0;
};

}  // namespace tonemill
