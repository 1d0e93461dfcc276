#pragma once

#include <functional>
#include <optional>
#include <vector>

#include "core/parallel.h"
#include "jobs/output_names.h"
#include "jobs/render.h"
#include "jobs/reporter.h"
#include "jobs/sequence/clips.h"

namespace tonemill {

/// One file of a batch.
struct Item {
  Path input;
  std::optional<FrameNumber> number;
  const Clip* clip;
  Destination destination = {};
  Timeline timeline = {};
};

/// A job with its files found and its outputs named. It refuses outputs that clash with each other or with an
/// input, and writes nothing.
class Batch {
 public:
  Batch(RenderJob asked, InputFiles files, Reporter& reporter);
  Batch(const Batch&) = delete;

  [[nodiscard]] PictureJob job_for(const Item& item) const;
  [[nodiscard]] std::vector<Item*> items_of(const Clip& clip);
  /// Those that fall to this shard.
  [[nodiscard]] std::vector<Item*> share_of(const std::vector<Item*>& all) const;
  [[nodiscard]] bool is_in_share(FrameNumber frame) const;

  [[nodiscard]] bool is_video() const;
  [[nodiscard]] const OutputFormat& format() const { return *format_; }

  const RenderJob job;
  const std::optional<std::vector<FrameNumber>> frames;
  const Shard shard;
  const InputFiles files;
  const OutputFiles outputs;
  Reporter& reporter;
  std::vector<Clip> clips;
  std::vector<Item> items;  ///< Every file of every clip, since each frame's exposure depends on the others.
  std::vector<Item*> wanted;  ///< Those among the frames that were asked for.

 private:
  [[nodiscard]] Listing list_sources() const;
  /// Returns how numbered files were taken.
  Notes find_clips();
  void name_outputs();
  /// For each wanted item.
  [[nodiscard]] std::vector<Destination> destinations_for(const Path& name) const;
  void check_outputs() const;

  Path output_name_;  ///< With its folder, and with * or a frame number where it stands for several.
  const OutputFormat* format_ = nullptr;
};

/// Flattened, unless its codec or a background says otherwise.
OutputOptions for_video(OutputOptions options);

/// Whether the job is one picture to one file, which needs none of this.
bool is_one_picture(const RenderJob& job);

/// Says once what is wrong with a look that every file would get.
void check_named_look(const RenderJob& job, const InputFiles& files);

std::optional<std::vector<FrameNumber>> frames_in(const char* option,
                                                  const std::optional<std::string>& typed);
void check_time_options(const RenderOptions& options);
AdaptationOptions adaptation_of(const TimeOptions& time);

/// One pass over files: runs `work` for each, several at once, and what it returns in order. A failure is
/// reported, then passed to `after_failure`, and the rest go on; a wrong call or an interruption ends them
/// all.
void run_pass(const Batch& batch, FileReport::Status pass, const std::vector<Item*>& items,
              const std::function<InOrder(Item&)>& work, const std::function<void()>& after_failure = {});

FileReport report_on(const Item& item, FileReport::Status status);

}  // namespace tonemill
