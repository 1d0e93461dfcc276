#include "jobs/sequence/batch.h"

#include <algorithm>
#include <atomic>
#include <cmath>
#include <map>
#include <regex>
#include <set>

#include "core/digest.h"
#include "formats/video/writer.h"
#include "jobs/sequence/film.h"
#include "jobs/sequence/trace.h"
#include "stages/keys.h"

namespace tonemill {
namespace {

bool speaks_of_time(const RenderJob& job) {
  const TimeOptions& time = job.options.time;
  return job.options.batch.frames || time.fps || time.timecode || time.to_hour || time.lock_exposure ||
         time.lock_frame || time.cuts || video_format_of(job.output) != nullptr;
}

void check_batch_options(const RenderJob& job) {
  const RenderOptions& options = job.options;
  check_time_options(options);
  if (options.batch.stills && speaks_of_time(job))
    wrong_option({"stills"}, "it goes with no video, and no option about time");
  if (options.output.sdr) wrong_option({"sdr"}, "it goes with one picture");
  if (options.time.meter_only || video_format_of(job.output) == nullptr) return;
  if (options.batch.shard)
    wrong_call({"render frames, then encode them with", {"look", "as-is"}},
               "a video cannot be made in shards");
  for_video(options.output);
}

/// So that a folder can be rendered into itself again.
void drop_our_outputs(std::set<Path>& files, const Path& output_folder, Ledger& ledger) {
  const Path folder = settled(output_folder / ".") / "";
  std::set<std::string> sources;
  for (const Path& path : files) sources.insert(Provenance::source_key(path));
  std::erase_if(files, [&](const Path& path) {
    if (settled(path).parent_path() / "" != folder) return false;
    const std::optional<Provenance> made = ledger.provenance_of(path);
    return made && sources.contains(made->source);
  });
}

}  // namespace

std::optional<std::vector<FrameNumber>> frames_in(const char* option,
                                                  const std::optional<std::string>& typed) {
  if (!typed) return std::nullopt;
  return Origin::of({option, excerpt(*typed)}).blame([&] { return parse_frames(*typed); });
}

void check_named_look(const RenderJob& job, const InputFiles& files) {
  const LookOptions look = PictureJob{{}, job.options, files}.look_options();
  if (look.look && names_a_look(look) && look.import.corona.empty()) choose_look(look, files);
}

void check_time_options(const RenderOptions& options) {
  const TimeOptions& time = options.time;
  check_option_range("fps", time.fps, lowest_frames_per_second, highest_frames_per_second);
  check_option_range("to_hour", time.to_hour, 0, 24);
  adaptation_of(time);
  for (const std::string& trace : time.trace) naming_of_trace(trace);
  if (time.timecode &&
      !std::regex_match(excerpt(*time.timecode), std::regex(R"(\d\d:[0-5]\d:[0-5]\d[:;]\d\d)")))
    wrong_option({"timecode", excerpt(*time.timecode)},
                 "it takes hours, minutes, seconds and frames, as in 01:00:00:00");
  if (time.to_hour && !options.look.import.hour)
    wrong_option({"to_hour"}, "it needs the first frame's hour", {{"give that with", {"hour"}}});
  if (time.meter_only && !time.readings && time.trace.empty())
    wrong_option({"meter_only"}, "it would write nothing", {{"add", {"trace"}}, {"add", {"readings"}}});
  if (time.meter_only && options.batch.shard && !time.trace.empty())
    wrong_option({"trace"}, "it needs every frame metered", {{"leave out", {"shard"}}});
}

OutputOptions for_video(OutputOptions options) {
  if (options.background || codec_keeps_alpha(options.codec)) return options;
  if (alpha_policy_named(options.alpha) == AlphaPolicy::keep)
    wrong_call({"to a .mov, add", {"codec", video_codec_with_alpha}}, "this video keeps no alpha");
  options.alpha = "flatten";
  return options;
}

bool is_one_picture(const RenderJob& job) {
  const RenderOptions& options = job.options;
  const bool asks_more = speaks_of_time(job) || options.batch.format || options.batch.shard ||
                         options.batch.resume || options.time.meter_only || !options.time.trace.empty();
  if (options.input.samples || !options.input.weight.empty()) {
    if (asks_more)
      wrong_call("samples or merged renders make one picture, which takes no option for sequences");
    return true;
  }
  const auto names_one_file = [&](const Path& output) {
    const bool numbers_it = has_frame_field(output) && FramePattern::of_file(job.sources[0]);
    return !is_folder_name(output) && !numbers_it && !has_star(output);
  };
  return job.sources.size() == 1 && is_plain_file(job.sources[0]) && !asks_more &&
         names_one_file(job.output) &&
         std::ranges::all_of(options.further_outputs, [&](const FurtherOutput& further) {
           return !further.format && names_one_file(further.name);
         });
}

AdaptationOptions adaptation_of(const TimeOptions& time) {
  return {.is_locked = time.lock_exposure,
          .lock_frame = time.lock_frame,
          .cuts = time.cuts == "none" ? std::vector<FrameNumber>() : frames_in("cuts", time.cuts)};
}

Batch::Batch(RenderJob asked, InputFiles files, Reporter& reporter)
    : job(std::move(asked)),
      frames(frames_in("frames", job.options.batch.frames)),
      shard(Shard::parse(job.options.batch.shard.value_or("1/1"))),
      files(std::move(files)),
      outputs(this->files, job.options.output.overwrite,
              shard.count > 1 ? fmt::format("-{}", shard.index) : ""),
      reporter(reporter),
      output_name_(output_name_of(job.output, job.options.batch.format)),
      format_(is_video() ? video_format_of(output_name_) : &output_format_of(output_name_)) {
  check_batch_options(job);
  file_target(format(), job.options.output, this->files);
  const Notes on_grouping = find_clips();
  name_outputs();
  check_outputs();
  for (const Note& note : on_grouping) reporter.note(note);  // Not before a refusal.
}

bool Batch::is_video() const { return video_format_of(job.output) != nullptr; }

Listing Batch::list_sources() const {
  Listing listing = Listing::of(job.sources);
  drop_our_outputs(listing.loose, output_name_.parent_path(), outputs.ledger());
  for (const FurtherOutput& further : job.options.further_outputs)
    drop_our_outputs(listing.loose, output_name_of(further.name, further.format).parent_path(),
                     outputs.ledger());
  for (const auto& [path, why] : listing.left_out) {
    reporter.note({Note::Kind::missing, {fmt::format("{}: left out, as {}", path.string(), why)}});
    if (!job.options.time.meter_only) reporter.fall_short();
  }
  return listing;
}

Notes Batch::find_clips() {
  const Listing listing = list_sources();
  Notes notes;
  Numbered numbered = job.options.batch.stills ? Numbered::never : Numbered::when_padded;
  if (speaks_of_time(job)) numbered = Numbered::always;
  for (const Clip& clip : listing.clips(numbered)) {
    if (!clip.is_guessed || are_frames(clip, job.options.input, files)) {
      clips.push_back(clip);
      continue;
    }
    notes.push_back({Note::Kind::choice,
                     {fmt::format("{}: taken as {} stills, each on its own", clip.name(), clip.files.size()),
                      {{"if they are frames, add", {"fps"}}}}});
    for (const Clip::File& file : clip.files) clips.push_back({{}, {file}});
  }

  for (const Clip& clip : clips) {
    if (clip.is_guessed) {
      notes.push_back({Note::Kind::choice,
                       {fmt::format("{}: taken as {} frames of a sequence", clip.name(), clip.files.size()),
                        {{"if they are not, add", {"stills"}}}}});
    }
    for (const Clip::File& file : clip.files) {
      items.push_back({file.path, file.number, &clip});
      if (clip.sequence) items.back().timeline.frame = file.number.value_or(0);
    }
  }
  for (Item& item : items) {
    if (!frames || (item.number && std::ranges::binary_search(*frames, *item.number)))
      wanted.push_back(&item);
  }
  if (wanted.empty()) fail("{}: it has none of the frames that were asked for", clips.at(0).name());
  return notes;
}

void Batch::name_outputs() {
  if (is_video() && clips.size() > 1)
    wrong_call("a video takes one sequence, not both {} and {}", clips[0].name(), clips[1].name());
  const std::vector<Destination> first = destinations_for(output_name_);
  for (std::size_t i = 0; i < wanted.size(); ++i) wanted[i]->destination = first[i];
  for (const FurtherOutput& output : job.options.further_outputs) {
    const std::vector<Destination> further = destinations_for(output_name_of(output.name, output.format));
    for (std::size_t i = 0; i < wanted.size(); ++i) wanted[i]->destination.further.push_back(further[i]);
  }
}

std::vector<Destination> Batch::destinations_for(const Path& output_name) const {
  const std::string name = output_name.filename().string();
  std::optional<FramePattern> pattern = is_video() ? std::nullopt : FramePattern::typed(output_name);
  if (items.size() == 1 && !clips[0].sequence && !(has_frame_field(name) && items[0].number)) pattern.reset();

  std::vector<Path> inputs(items.size());
  std::ranges::transform(items, inputs.begin(), &Item::input);
  const DerivedNames derived(output_name, inputs, outputs);

  std::vector<Destination> destinations;
  for (const Item* item : wanted) {
    Destination& destination =
        destinations.emplace_back(Destination{output_name, Naming::typed_picture, true});
    if (!is_video() && has_star(output_name)) {
      destination = derived.destination_of(item->input);
    } else if (pattern && !item->number) {
      wrong_call({"give a folder as", {"output"}}, "{} has no frame number for {}", item->input.string(),
                 name);
    } else if (pattern) {
      destination.path = pattern->path_of(*item->number);
    }
  }
  return destinations;
}

void Batch::check_outputs() const {
  std::set<Path> inputs;
  for (const Item& item : items) inputs.insert(settled(item.input));
  std::map<Path, const Item*> taken;
  const auto claim = [&](const Item* item, const Path& output) {
    const auto [entry, is_new] = taken.emplace(settled(output), item);
    if (inputs.contains(entry->first)) fail("cannot write {}: it is one of the inputs", output.string());
    if (is_new || is_video()) return;
    Message clash{fmt::format("{} and {} would both be written to {}", entry->second->input.string(),
                              item->input.string(), output.string())};
    if (output == job.output)
      clash.remedies.push_back({"give a folder, or a name with #### or *, as", {"output"}});
    throw Error(Error::Kind::wrong_call, clash);
  };
  for (const Item* item : wanted) {
    claim(item, item->destination.path);
    for (const Destination& further : item->destination.further) claim(item, further.path);
  }
  for (const std::string& trace : job.options.time.trace) {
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

bool Batch::is_in_share(FrameNumber frame) const {
  if (!frames || !std::ranges::binary_search(*frames, frame)) return shard.holds(frame);
  // By its place among those asked for, so that every second frame is dealt out evenly too.
  return shard.holds(std::ranges::lower_bound(*frames, frame) - frames->begin() + 1);
}

std::vector<Item*> Batch::share_of(const std::vector<Item*>& all) const {
  std::vector<Item*> share;
  for (Item* item : all) {
    const auto number_of_name =
        static_cast<FrameNumber>(Digest().add(item->input.filename().string()).number() >> 2);
    if (is_in_share(item->number.value_or(number_of_name))) share.push_back(item);
  }
  return share;
}

PictureJob Batch::job_for(const Item& item) const {
  PictureJob own{{item.input.string()}, job.options, files.branch(), item.timeline, item.number};
  if (is_video()) own.options.output = for_video(own.options.output);
  if (const std::optional<double> to_hour = job.options.time.to_hour;
      to_hour && item.clip->files.size() > 1) {
    const double hour = *job.options.look.import.hour;
    const Keys sweep{{*item.clip->files[0].number, hour},
                     {*item.clip->files.back().number, *to_hour + (*to_hour < hour ? 24 : 0)}};  // Forward.
    own.options.look.set.push_back("input.hour=" + keys_as_typed(sweep));
  }
  return own;
}

FileReport report_on(const Item& item, FileReport::Status status) {
  return {status, item.input, item.destination.path, item.number};
}

void run_pass(const Batch& batch, FileReport::Status pass, const std::vector<Item*>& items,
              const std::function<InOrder(Item&)>& work, const std::function<void()>& after_failure) {
  Reporter& reporter = batch.reporter;
  reporter.start_pass(pass, items.size());
  std::atomic<bool> was_interrupted = false;
  stream_pictures(static_cast<int>(items.size()), [&](int index) -> InOrder {
    if (was_interrupted || reporter.is_interrupted()) {
      was_interrupted = true;
      return [] {};
    }
    FileReport failed = report_on(*items[index], FileReport::Status::failed);
    try {
      return work(*items[index]);
    } catch (const Error& error) {
      if (error.kind() == Error::Kind::wrong_call) throw;
      failed.failure = error.message();
    } catch (const std::bad_alloc&) {
      failed.failure = {"out of memory"};
    }
    return [&, failed] {
      reporter.file(failed);
      if (after_failure) after_failure();
    };
  });
  if (was_interrupted && batch.is_video())
    fail("interrupted, so {} was not written", batch.job.output.string());
  if (was_interrupted) fail({"go on from here with", {"resume"}}, "interrupted");
  reporter.end_pass();
}

}  // namespace tonemill
