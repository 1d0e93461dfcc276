#include "jobs/watch.h"

#include <chrono>
#include <thread>

#include "jobs/clip/clips_of_job.h"
#include "jobs/clip/render_clip.h"
#include "jobs/sequence/batch.h"

namespace tonemill {
namespace {

using namespace std::chrono_literals;
using Clock = std::chrono::steady_clock;

/// It looks again and again, which also works on network shares, where systems tell of no change.
class Watch {
 public:
  Watch(RenderJob job, const InputFiles& files, Reporter& reporter)
      : job_(std::move(job)),
        files_(files),
        outputs_(files, job_.options.output.overwrite),
        reporter_(reporter) {
    job_.options.batch.resume = true;
    names_.push_back(output_name_of(job_.output, job_.options.batch.format));
    for (const FurtherOutput& further : job_.options.further_outputs)
      names_.push_back(output_name_of(further.name, further.format));
    check();
  }

  void run() {
    reporter_.note({Note::Kind::choice, {fmt::format("watching {}; Ctrl-C ends it", join(job_.sources))}});
    for (; !reporter_.is_interrupted(); std::this_thread::sleep_for(250ms)) {
      std::map<Path, Arrival> present;
      for (const Path& path : candidates()) {
        const std::string stamp = file_stamp(path);
        const auto known = arrivals_.find(path);
        present[path] =
            known != arrivals_.end() && known->second.stamp == stamp ? known->second : Arrival{stamp};
      }
      arrivals_ = std::move(present);
      for (auto& [path, arrival] : arrivals_) {
        if (arrival.due && Clock::now() >= *arrival.due && !reporter_.is_interrupted())
          attempt(path, arrival);
      }
    }
  }

 private:
  struct Arrival {
    std::string stamp;
    /// A file that has not changed by then is taken to be whole.
    std::optional<Clock::time_point> due = Clock::now() + 1s;
    bool has_failed = false;
  };

  void check() const {
    for (const std::string& source : job_.sources) {
      std::error_code missing;
      if (!is_directory(Path(source), missing) &&
          !(is_glob(source) && is_directory(Path(source).parent_path() / ".", missing)))
        wrong_option({"watch"}, fmt::format("it takes folders, and {} is none", source));
    }
    for (const Path& name : names_) {
      if (!has_star(name)) wrong_option({"watch"}, "its output is a folder, or a name with *");
    }
    const OutputFormat* video = video_format_of(names_[0]);
    file_target(video != nullptr ? *video : output_format_of(names_[0]), job_.options.output, files_);
    check_named_look(job_, files_);
  }

  [[nodiscard]] std::vector<Path> candidates() const {
    std::vector<Path> paths;
    for (const std::string& source : job_.sources) {
      try {
        append(paths, files_named_by(source));
      } catch (const Error&) {  // A share may be away for a while.
      }
    }
    const bool takes_pictures = video_format_of(names_[0]) == nullptr;
    std::erase_if(paths, [&](const Path& path) {
      return has_image_extension(path) ? !takes_pictures : !image_format_of_name(path);
    });
    return paths;
  }

  /// shot.jxr becomes shot.jxr.png where shot.png is another file's. Namesakes still to come cannot count, as
  /// they do in `DerivedNames`.
  [[nodiscard]] Destination destination_for(const Path& input, const Path& name) const {
    const auto is_made_of_it = [&](const Path& output) {
      const std::optional<Provenance> made = outputs_.ledger().provenance_of(output);
      return made && made->source == Provenance::source_key(input);
    };
    const Path plain = with_star_as(name, input.stem().string());
    const Path full = with_star_as(name, input.filename().string());
    std::error_code missing;
    const bool is_free = is_made_of_it(plain) || (!exists(plain, missing) && !is_made_of_it(full));
    return {is_free ? plain : full, Naming::guarded, true};
  }

  [[nodiscard]] bool is_one_of_our_outputs(const Path& path) const {
    const auto lies_beside = [&](const Path& name) {
      return settled(name.parent_path() / path.filename()) == settled(path);
    };
    return std::ranges::any_of(names_, lies_beside) && outputs_.ledger().provenance_of(path);
  }

  void convert(const Path& path) {
    PictureJob job{{path.string()}, job_.options, files_.branch()};
    if (!has_image_extension(path)) {
      const Path name = name_for_clips(job_);
      if (name != names_[0])
        job.options.output = {.size = job.options.output.size,
                              .keep_location = job.options.output.keep_location};
      job.options.further_outputs.clear();
      return render_clip(job, destination_for(path, name), outputs_, reporter_);
    }
    Destination destination = destination_for(path, names_[0]);
    for (std::size_t i = 1; i < names_.size(); ++i)
      destination.further.push_back(destination_for(path, names_[i]));
    const FileReport report = render_picture(job, destination, outputs_);
    if (report.status != FileReport::Status::skipped) reporter_.file(report);
  }

  /// A writer may only have paused, so a failure is told when it has happened twice.
  void attempt(const Path& path, Arrival& arrival) {
    if (file_stamp(path) != arrival.stamp) return;
    arrival.due.reset();
    if (is_one_of_our_outputs(path)) return;
    Message failure{"out of memory"};
    try {
      return convert(path);
    } catch (const Error& error) {
      failure = error.message();
    } catch (const std::bad_alloc&) {
    }
    if (std::exchange(arrival.has_failed, true)) {
      reporter_.file({.status = FileReport::Status::failed, .input = path, .failure = failure});
    } else {
      arrival.due = Clock::now() + 3s;
    }
  }

  RenderJob job_;
  InputFiles files_;
  OutputFiles outputs_;
  Reporter& reporter_;
  std::vector<Path> names_;
  std::map<Path, Arrival> arrivals_;
};

}  // namespace

void watch_folders(const RenderJob& job, const InputFiles& files, Reporter& reporter) {
  Watch(job, files, reporter).run();
}

}  // namespace tonemill
