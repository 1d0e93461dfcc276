#include "jobs/clip/clips_of_job.h"

#include "formats/video/writer.h"
#include "jobs/clip/render_clip.h"
#include "jobs/sequence/batch.h"

namespace tonemill {
namespace {

/// A folder's clips are taken if videos are asked for or it has no pictures, since one beside frames is
/// usually their preview.
std::vector<Path> clips_in(const std::string& source, const Path& output_name, Reporter& reporter,
                           Names& rest) {
  const bool is_video = video_format_of(output_name) != nullptr;
  if (is_plain_file(source)) {
    if (is_video_file(source) && (is_video || has_star(output_name) || has_frame_field(output_name)))
      return {source};
    rest.push_back(source);
    return {};
  }
  std::vector<Path> clips =
      has_star(output_name) && !FramePattern::typed(source) ? files_named_by(source) : std::vector<Path>();
  const bool has_pictures = std::ranges::any_of(clips, has_image_extension);
  std::erase_if(clips, [](const Path& path) { return !is_video_file(path); });
  if (!clips.empty() && (is_video || !has_pictures)) return clips;
  if (!clips.empty())
    reporter.note({Note::Kind::choice,
                   {source + ": its clips are left out", {{"convert them with", {"format", "mp4"}}}}});
  rest.push_back(source);
  return {};
}

void render_each(const RenderJob& job, const std::vector<Path>& clips, const InputFiles& files,
                 Reporter& reporter) {
  const OutputFiles outputs(files, job.options.output.overwrite);
  const DerivedNames derived(name_for_clips(job), clips, outputs);
  std::set<std::string> sources;
  for (const Path& clip : clips) sources.insert(Provenance::source_key(clip));
  std::set<Path> taken;
  for (const Path& clip : clips) {
    const std::optional<Provenance> made = outputs.ledger().provenance_of(clip);
    if (made && sources.contains(made->source))
      continue;  // So that a folder can be rendered into itself again.
    const Destination destination = derived.destination_of(clip);
    const Path& output = destination.path;
    try {
      if (!taken.insert(settled(output)).second) fail("another clip has been written to {}", output.string());
      render_clip({{clip.string()}, job.options, files.branch()}, destination, outputs, reporter);
    } catch (const Error& error) {
      if (error.kind() == Error::Kind::wrong_call || reporter.is_interrupted()) throw;
      reporter.file({.status = FileReport::Status::failed,
                     .input = clip,
                     .output = output,
                     .failure = error.message()});
    }
  }
}

}  // namespace

Path name_for_clips(const RenderJob& job) {
  Path name = output_name_of(job.output, job.options.batch.format);
  return video_format_of(name) != nullptr ? name : name.replace_extension(".mp4");
}

RenderJob render_clips(const RenderJob& job, const InputFiles& files, Reporter& reporter) {
  const auto is_video = [](const FurtherOutput& output) { return video_format_of(output.name) != nullptr; };
  const std::vector<FurtherOutput>& further = job.options.further_outputs;
  if (!further.empty() && (video_format_of(job.output) != nullptr || std::ranges::any_of(further, is_video)))
    wrong_call("a video is the only output of its call");
  if (job.options.input.at && video_format_of(job.output) == nullptr) return job;

  const Path name = output_name_of(job.output, job.options.batch.format);
  RenderJob rest = job;
  rest.sources.clear();
  std::vector<Path> clips;
  for (const std::string& source : job.sources) append(clips, clips_in(source, name, reporter, rest.sources));
  if (clips.empty()) return job;
  if (has_star(name)) {
    render_each(job, clips, files, reporter);
    return rest;
  }
  if (job.sources.size() > 1)
    wrong_call({"for several, give a folder as", {"output"}}, "{} takes one clip", name.string());
  render_clip({job.sources, job.options, files}, {name, Naming::typed_picture, job.options.batch.resume},
              OutputFiles(files, job.options.output.overwrite), reporter);
  return rest;
}

}  // namespace tonemill
