#include "jobs/farm/steps.h"

#include <algorithm>
#include <map>
#include <set>

#include "jobs/sequence/video_job.h"

namespace tonemill {
namespace {

using Options = std::vector<Option>;

Options without(Options options, const std::string& name) {
  std::erase_if(options, [&](const Option& option) { return option.name == name; });
  return options;
}

Options with(Options options, const Options& changes) {
  for (const Option& change : changes) options = without(options, change.name);
  append(options, changes);
  return options;
}

int count_shards(const SlurmJob& job, const Batch& batch) {
  constexpr int frames_per_shard = 25;
  constexpr int most_shards = 1000;  // Slurm's usual MaxArraySize is 1001.
  const auto count = static_cast<int>(batch.wanted.size());
  return std::min(job.shards.value_or(std::min((count - 1) / frames_per_shard + 1, most_shards)), count);
}

/// What a batch's first frames tell of all of it.
struct Needs {
  bool has_peak = false;
  bool has_meters = false;
  std::vector<InputFiles> files;
};

Needs needs_of(Batch& batch) {
  Needs needs;
  for (const Clip& clip : batch.clips) {
    if (!clip.sequence && !needs.files.empty()) continue;
    const std::vector<Item*> frames = batch.items_of(clip);
    const std::unique_ptr<OpenFrame> first = first_frame(batch, frames);
    if (!first) continue;
    needs.files.push_back(first->job.files);
    needs.has_peak = needs.has_peak || (clip.sequence && first->pipeline.measures_peak());
    needs.has_meters = needs.has_meters || (clip.sequence && count_meters(batch, frames, *first) > 0);
  }
  if (needs.files.empty())
    needs.files.push_back(OpenFrame(batch, batch.items[0]).job.files);  // Which says why.
  return needs;
}

/// The frames that a batch writes, as one name, if they are PNGs that hold just what the video would.
std::optional<std::string> frames_fit_for(const PlannedResult& video, Batch& batch) {
  if (batch.is_video() || batch.format().extension != ".png") return std::nullopt;
  const std::unique_ptr<OpenFrame> first = first_frame(batch, batch.wanted);
  const bool keeps_alpha = first->pipeline.scene().alpha != Alpha::none &&
                           alpha_policy_named(batch.job.options.output.alpha) != AlphaPolicy::flatten;
  if (keeps_alpha || first->pipeline.result().depth_bits != video.depth_bits) return std::nullopt;
  const Path& typed = batch.job.output;
  const std::optional<FramePattern> pattern = FramePattern::typed(typed) && typed.has_extension()
                                                  ? FramePattern::typed(typed)
                                                  : FramePattern::of_file(batch.wanted[0]->destination.path);
  return pattern ? std::optional(pattern->text()) : std::nullopt;
}

/// The video is the one that a local run would write, so its frames are rendered for it unless the job's own
/// will do.
void add_video_steps(std::vector<FarmStep>& steps, Batch& batch, const Path& name, const FarmStep& render,
                     const Path& folder) {
  if (batch.clips.size() > 1 || !batch.clips[0].sequence) wrong_call("a video takes one sequence");
  RenderJob local = batch.job;
  local.output = name;
  local.options.batch.format.reset();
  OutputOptions& output = local.options.output;
  if (!batch.is_video())
    output = {.size = output.size,
              .depth = output.depth,
              .no_dither = output.no_dither,
              .overwrite = output.overwrite,
              .background = output.background};
  const std::vector<int>& depths = video_format_of(name)->depths_bits;
  if (!batch.is_video() && std::ranges::count(depths, local.options.output.depth) == 0)
    local.options.output.depth.reset();
  const Listener nobody;
  Reporter unheard(nobody);
  Batch video(local, batch.files, unheard);
  const std::unique_ptr<OpenFrame> first = first_frame(video, video.wanted);
  if (!first) fail("there is no frame to make a video of");
  const PlannedResult& result = first->pipeline.result();
  const VideoTime time = video_time_of(video);
  const Option depth{"depth", std::to_string(*result.depth_bits)};

  std::optional<std::string> frames = frames_fit_for(result, batch);
  if (!frames) {
    frames = (folder / "frames" / "frame.####.png").string();
    Options options = render.options;
    for (const char* of_another_file : {"format", "codec", "quality", "keep_layers"})
      options = without(options, of_another_file);
    options = with(options, {{"output", *frames}, {"alpha", for_video(output).alpha}, depth});
    steps.push_back({batch.is_video() ? "render" : "video-frames", render.shards, options, render.sources,
                     !batch.is_video()});
  }

  Options encode{{"look", "as-is"},
                 {"output", name.string()},
                 {"fps", to_text(time.frames_per_second)},
                 {"no_dither", "true"},
                 depth};
  if (output.codec) encode.push_back({"codec", *output.codec});
  if (output.quality) encode.push_back({"quality", std::to_string(*output.quality)});
  if (time.timecode) encode.push_back({"timecode", *time.timecode});
  if (local.options.batch.frames) encode.push_back({"frames", *local.options.batch.frames});
  if (result.signal.transfer == Transfer::pq && result.signal.referred == Referred::hdr_display)
    encode.push_back({"peak_nits", to_text(result.signal.peak_nits)});
  steps.push_back({"encode", 0, encode, {*frames}, true});
}

void check_farm_options(const SlurmJob& job) {
  const RenderOptions& options = job.render.options;
  const std::map<std::string, bool> is_given{{"shard", options.batch.shard.has_value()},
                                             {"meter_only", options.time.meter_only},
                                             {"readings", options.time.readings.has_value()},
                                             {"samples", options.input.samples},
                                             {"watch", options.batch.watch},
                                             {"look_copies", options.batch.look_copies.has_value()}};
  for (const auto& [name, given] : is_given) {
    if (given) wrong_option({name}, "a farm's job does not take it");
  }
  if (!options.further_outputs.empty()) wrong_call("a farm's job has one output");
  if (std::ranges::any_of(job.render.sources, [](const Path& source) { return is_video_file(source); }))
    wrong_call("a farm's job takes frames, not a clip");
  if (job.encode && video_format_of(job.render.output) != nullptr)
    wrong_option({"encode"}, "the output is a video already");
  if (job.encode && video_format_of(*job.encode) == nullptr)
    wrong_option({"encode"}, "it writes an .mp4 or a .mov");
}

}  // namespace

FarmPlan plan_farm(const SlurmJob& job, const Path& folder, Reporter& reporter) {
  check_farm_options(job);
  const RenderJob& frames = job.render;
  const InputFiles files{Session(frames.options.session)};
  Options common = with(without(job.typed_options, "trace"), {{"readings", (folder / "readings").string()},
                                                              {"look_copies", (folder / "look").string()}});
  const bool is_video = video_format_of(frames.output) != nullptr;
  Batch batch(frames, files, reporter);
  if (is_video) common = with(common, {{"fps", to_text(video_time_of(batch).frames_per_second)}});
  if (is_video) common = without(without(common, "codec"), "quality");
  common.push_back(
      {"output", is_video ? (folder / "frames" / "frame.####.png").string() : frames.output.string()});
  const Needs needs = needs_of(batch);
  const int shards = count_shards(job, batch);

  std::vector<FarmStep> steps;
  const Options metering = with(without(common, "resume"), {{"meter_only", "true"}});
  if (needs.has_meters || needs.has_peak) steps.push_back({"meter", shards, metering, frames.sources});
  if (needs.has_meters) {
    steps.push_back({"scan", 0, metering, frames.sources});
    const Names& traces = frames.options.time.trace;
    for (const std::string& trace : traces.empty() ? Names{(folder / "trace.csv").string()} : traces)
      steps.back().options.push_back({"trace", trace});
  }
  const FarmStep render{"render", shards, with(common, {{"resume", "true"}}), frames.sources};
  if (!is_video) steps.push_back(render);
  if (is_video || job.encode)
    add_video_steps(steps, batch, job.encode.value_or(frames.output.string()), render, folder);

  std::set<Path> sources;
  for (const Item& item : batch.items) sources.insert(settled(item.input));
  return {steps, [read = needs.files, sources, folder] {
            for (const InputFiles& each : read) each.copy_to(folder / "look", sources);
          }};
}

}  // namespace tonemill
