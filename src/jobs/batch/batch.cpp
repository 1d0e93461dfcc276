#include "jobs/batch/batch.h"

#include <algorithm>
#include <map>
#include <set>

#include "formats/video.h"

namespace tonemill {
namespace {

bool is_folder_name(const Path& output) {
  std::error_code missing;
  return !output.has_filename() || is_directory(output, missing);
}

/// One `#` or `@` is likelier to be part of a name, unless there are frames to number.
bool has_frame_field(const Path& output) {
  const std::optional<FramePattern> pattern = FramePattern::typed(output);
  return pattern && pattern->width > 1;
}

bool speaks_of_time(const BatchJob& job) {
  const AdaptationOptions& adaptation = job.adaptation;
  return job.frames || job.frames_per_second || job.to_hour || adaptation.is_locked ||
         adaptation.lock_frame || adaptation.cuts || video_format_of(job.each.output) != nullptr;
}

Path settled(const Path& path) {
  std::error_code error;
  const Path result = weakly_canonical(absolute(path), error);
  return error ? path : result;
}

}  // namespace

bool is_one_picture(const BatchJob& job) {
  const RenderJob& each = job.each;
  const bool asks_more = speaks_of_time(job) || job.format || job.shard || job.resume || job.json ||
                         job.meter_only || !job.traces.empty();
  if (each.inputs_are_samples && asks_more)
    wrong_call("--samples makes one picture, and takes no option for sequences");
  if (each.inputs_are_samples) return true;
  const bool numbers_it = has_frame_field(each.output) && FramePattern::of_file(each.inputs[0]);
  return each.inputs.size() == 1 && is_plain_file(each.inputs[0]) && !is_folder_name(each.output) &&
         !numbers_it && !asks_more && each.output.stem() != "*";
}

Batch::Batch(BatchJob asked, const Console& console) : job(std::move(asked)), console(console) {
  check_options();
  job.adaptation.frames_per_second = job.frames_per_second.value_or(job.adaptation.frames_per_second);
  const Numbered usual = job.stills ? Numbered::never : Numbered::when_padded;
  clips = find_clips(job.each.inputs, speaks_of_time(job) ? Numbered::always : usual);
  for (const Clip& clip : clips) {
    for (const Clip::File& file : clip.files) items.push_back({file.path, file.number, &clip});
  }
  for (Item& item : items) {
    if (!job.frames || (item.number && std::ranges::binary_search(*job.frames, *item.number)))
      wanted.push_back(&item);
  }
  if (wanted.empty()) fail("{}: it has none of the frames that --frames names", clips[0].name());
  name_outputs();
  check_outputs();
}

bool Batch::is_video() const { return video_format_of(job.each.output) != nullptr; }

void Batch::check_options() const {
  if (job.stills && speaks_of_time(job)) wrong_call("--stills goes with no video, and no option about time");
  if (job.each.sdr_output) wrong_call("--sdr goes with one picture");
  if (job.to_hour && !job.each.look.import.hour) wrong_call("--to-hour needs --hour, for the first frame");
  if (job.meter_only && !job.readings_folder && job.traces.empty())
    wrong_call("--meter-only needs --trace or --readings");
  if (job.meter_only && job.shard && !job.traces.empty())
    wrong_call("a --trace needs every frame metered, so it goes with no --shard");
  if (job.meter_only) return;
  if (is_video() && job.shard)
    wrong_call("a video cannot be made in shards; render frames, then encode them with --look as-is");
  if (is_video() && job.each.alpha == AlphaPolicy::keep) wrong_call("a video keeps no alpha");
}

void Batch::name_outputs() {
  const Path& output = job.each.output;
  const bool is_folder = is_folder_name(output) || !output.has_extension();
  if (job.format && !is_folder)
    wrong_call("--format is for an -o that is a folder; a name's extension says its format");
  if (is_video() && clips.size() > 1)
    wrong_call("a video takes one sequence, not both {} and {}", clips[0].name(), clips[1].name());
  const std::string format = job.format.value_or("png");
  const std::string name =
      is_folder ? "*." + format.substr(format.starts_with('.') ? 1 : 0) : output.filename().string();
  const Path folder = is_folder ? output : output.parent_path();
  const OutputFormat kind = is_video() ? *video_format_of(name) : output_format_of(name);
  std::ignore = kind.checked_depth(job.each.depth_bits);

  const std::size_t star = is_video() ? std::string::npos : name.find('*');
  std::optional<FramePattern> pattern = is_video() ? std::nullopt : FramePattern::typed(folder / name);
  if (items.size() == 1 && !clips[0].sequence && !(has_frame_field(name) && items[0].number)) pattern.reset();
  for (Item* item : wanted) {
    if (star != std::string::npos) {
      item->output = folder / std::string(name).replace(star, 1, item->input.stem().string());
    } else if (pattern && !item->number) {
      wrong_call("{} has no frame number for {}; give -o a folder", item->input.string(), name);
    } else {
      item->output = pattern ? pattern->path_of(*item->number) : output;
    }
  }
}

void Batch::check_outputs() const {
  std::set<Path> inputs;
  for (const Item& item : items) inputs.insert(settled(item.input));
  std::map<Path, const Item*> taken;
  for (const Item* item : wanted) {
    const auto [entry, is_new] = taken.emplace(settled(item->output), item);
    if (inputs.contains(entry->first))
      fail("cannot write {}: it is one of the inputs", item->output.string());
    if (is_new || is_video()) continue;
    wrong_call("{} and {} would both be written to {}{}", entry->second->input.string(), item->input.string(),
               item->output.string(),
               item->output == job.each.output ? "; give -o a folder, or a name with #### or *" : "");
  }
  for (const std::string& trace : job.traces) {
    if (inputs.contains(settled(trace)) || taken.contains(settled(trace)))
      fail("cannot write {}: it is one of the inputs or outputs", trace);
  }
}

std::vector<Item*> Batch::items_of(const Clip& clip) {
  std::vector<Item*> result;
  auto item = std::ranges::lower_bound(items, &clip, {}, &Item::clip);
  for (; item != items.end() && item->clip == &clip; ++item) result.push_back(&*item);
  return result;
}

RenderJob Batch::job_for(const Item& item) const {
  RenderJob own = job.each;
  own.inputs = {item.input.string()};
  own.output = item.output;
  own.readings = item.readings;
  own.look.screenshot_peak_nits = item.screenshot_peak_nits;
  if (is_video()) own.alpha = AlphaPolicy::flatten;
  if (job.to_hour && item.clip->files.size() > 1) {
    const FrameNumber first = *item.clip->files[0].number;
    const double share = static_cast<double>(*item.number - first) /
                         static_cast<double>(*item.clip->files.back().number - first);
    double& hour = *own.look.import.hour;
    hour =
        std::lerp(hour, *job.to_hour + (*job.to_hour < hour ? 24 : 0), share);  // Forward, through midnight.
    if (hour > 24) hour -= 24;
  }
  return own;
}

}  // namespace tonemill
