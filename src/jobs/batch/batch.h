#pragma once

#include "core/parallel.h"
#include "jobs/batch/adaptation.h"
#include "jobs/batch/clips.h"
#include "jobs/console.h"
#include "jobs/render.h"

namespace tonemill {

/// All that `tonemill render` takes.
struct BatchJob {
  RenderJob each = {};                     ///< Its inputs and output may be folders and patterns.
  std::optional<std::string> format = {};  ///< For an output that is a folder.
  std::optional<std::vector<FrameNumber>> frames = {};
  std::optional<Shard> shard = {};
  std::optional<double> frames_per_second = {};
  bool stills = false;  ///< Never take numbered files for a sequence.
  bool resume = false;
  bool json = false;
  std::optional<double> to_hour = {};
  AdaptationOptions adaptation = {};
  Names traces = {};
  std::optional<std::string> readings_folder = {};
  bool meter_only = false;
};

/// One file of a batch.
struct Item {
  Path input;
  std::optional<FrameNumber> number;
  const Clip* clip;
  Path output = {};
  std::optional<double> screenshot_peak_nits = {};
  std::vector<double> readings = {};  ///< Of the look's meters, in order.
};

/// A job with its files found and its outputs named. It refuses outputs that clash with each other or with an
/// input.
class Batch {
 public:
  Batch(BatchJob asked, const Console& console);
  Batch(const Batch&) = delete;

  [[nodiscard]] RenderJob job_for(const Item& item) const;
  [[nodiscard]] std::vector<Item*> items_of(const Clip& clip);
  [[nodiscard]] bool is_video() const;

  BatchJob job;
  const Console& console;
  std::vector<Clip> clips;
  std::vector<Item> items;  ///< Every file of every clip, since each frame's exposure depends on the others.
  std::vector<Item*> wanted;  ///< Those within --frames.

 private:
  void check_options() const;
  void name_outputs();
  void check_outputs() const;
};

/// Whether the job is one file to one file, which needs none of this.
bool is_one_picture(const BatchJob& job);

}  // namespace tonemill
