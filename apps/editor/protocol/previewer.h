#pragma once

#include "core/recent.h"
#include "jobs/picture.h"
#include "protocol/messages.h"

namespace tonemill::page {

struct View {
  Image rgba = {};  ///< Bytes, with no padding and straight alpha.
  ViewFacts facts = {};
};

/// What each frame of a sequence takes from the others, under one look.
struct Adaptation {
  std::string look;
  std::map<std::string, Timeline> by_path;
};

/// What `render` would have for one picture, with its pixels in memory.
struct Sitting {
  Scene scene;
  Look look;  ///< With the picture's own settings as stages, and at its frame.
  Timeline timeline = {};
  std::optional<FrameNumber> frame = {};
};

/// Renders one picture through look after look, keeping what they have in common. One thread at a time.
class Previewer {
 public:
  Previewer(const SessionOptions& options, const Reach& reach)
      : session_(options, reach, Session::Keeps::pictures), reading_(options, reach) {}

  /// Reads the picture, unless it is the one in hand and its file is unchanged. If that fails, the old one
  /// stays.
  Sitting sit(const Shown& shown);
  /// The same, from a small copy, of which many are kept.
  Sitting sit_small(const std::string& path, const Look& look);
  void adapt(Adaptation adaptation) { adaptation_ = std::move(adaptation); }

  /// At a scale of 1 and in SDR, these are the codes of an 8-bit PNG.
  View view(const ViewRequest& request);
  View thumbnail(const Sitting& small);
  /// The whole picture as a PNG of PQ codes, for a browser that can show HDR.
  std::string hdr_view(const ViewRequest& request);
  /// The pixel as it is read, then after each stage.
  std::vector<ProbedStep> probe(const PlaceRequest& request);
  /// The colour around a place as a stage gets it, scaled so that its largest channel is 1.
  Three pick(const PlaceRequest& request);

  /// It rises whenever a file that a look has read is found to have changed.
  int look_revision();

 private:
  /// A scene, with the look that it gets instead of any other if it is a raw element.
  struct Read {
    Scene scene;
    std::optional<Look> raw_look = {};
    std::optional<FrameNumber> frame = {};

    [[nodiscard]] Sitting under(const Look& look, const std::string& path) const;
  };

  static Read read(const std::string& path, std::optional<double> at_seconds, const Look& look,
                   const Session& session);

  Session session_;
  Session reading_;  ///< For the small copies, which must not displace the picture in hand.
  std::string key_;
  Read read_;
  Recent<std::string, Read> small_{400};
  Adaptation adaptation_;
  std::map<Path, std::string> look_file_stamps_;
  int look_revision_ = 0;
};

/// Tells whether two looks meter a sequence alike.
std::string metering_key(const LookData& look);

}  // namespace tonemill::page
