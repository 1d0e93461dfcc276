#include "jobs/batch/progress.h"

#include <nlohmann/json.hpp>

namespace tonemill {
namespace {

std::string json_line(const nlohmann::ordered_json& facts) {
  return facts.dump(-1, ' ', false, nlohmann::json::error_handler_t::replace) + "\n";
}

std::string clock_text(double seconds) {
  const long whole = std::lround(seconds);
  return whole < 3600 ? fmt::format("{}:{:02}", whole / 60, whole % 60)
                      : fmt::format("{}:{:02}:{:02}", whole / 3600, whole / 60 % 60, whole % 60);
}

}  // namespace

Progress::Progress(const Batch& batch, std::string verb, std::size_t total, bool names_each)
    : console_(batch.console),
      as_json_(batch.job.json),
      verb_(std::move(verb)),
      total_(total),
      names_each_(names_each) {}

double Progress::seconds() const {
  return std::chrono::duration<double>(std::chrono::steady_clock::now() - start_).count();
}

void Progress::done(const Item& item, const Names& notes) {
  const std::string name = item.input.string() + ": ";
  for (const std::string& note : notes) {
    const std::string fact = note.starts_with(name) ? note.substr(name.size()) : note;
    if (said_.insert(fact).second) console_.say(name + fact);
  }
  ++done_;
  advance(item, verb_, notes);
}

void Progress::skipped(const Item& item) {
  ++skipped_;
  advance(item, "skipped", {});
}

void Progress::failed(const Item& item, const std::string& cause) {
  const std::string name = item.input.string() + ": ";
  console_.say(cause.starts_with(name) ? cause : name + cause);
  ++failed_;
  advance(item, "failed", {cause});
}

void Progress::advance(const Item& item, const std::string& status, const Names& notes) {
  const std::size_t count = done_ + skipped_ + failed_;
  if (as_json_) {
    nlohmann::ordered_json facts{
        {"status", status}, {"input", item.input.string()}, {"output", item.output.string()}};
    if (item.number) facts["frame"] = *item.number;
    facts.update({{"count", count}, {"total", total_}, {"notes", notes}});
    console_.print(json_line(facts));
  }
  const double per_second = static_cast<double>(done_ + failed_) / seconds();
  const std::string pace = per_second > 0
                               ? fmt::format("  {:.1f} a second, {} left", per_second,
                                             clock_text(static_cast<double>(total_ - count) / per_second))
                               : "";
  if (console_.show_status) {
    constexpr std::size_t bar_width = 24;
    console_.show_status(fmt::format("{} [{:<{}}] {}/{}{}", verb_,
                                     std::string(bar_width * count / total_, '#'), bar_width, count, total_,
                                     pace));
  } else if (names_each_ && !as_json_ && status == verb_) {
    console_.say(fmt::format("{}/{} {}{}", count, total_, item.output.string(), pace));
  }
}

void Progress::finish() {
  if (console_.is_interrupted()) fail("interrupted; --resume goes on from here");
  const auto part = [](std::size_t count, std::string_view what) {
    return count > 0 ? fmt::format(", {} {}", count, what) : "";
  };
  console_.say(fmt::format("{} {} of {} in {:.1f} s{}{}", verb_, done_, total_, seconds(),
                           part(skipped_, "up to date"), part(failed_, "failed")));
  if (as_json_)
    console_.print(json_line({{"status", "finished"},
                              {verb_, done_},
                              {"skipped", skipped_},
                              {"failed", failed_},
                              {"seconds", seconds()}}));
}

bool report_gaps(const Batch& batch) {
  bool any = false;
  for (const Clip& clip : batch.clips) {
    const std::vector<FrameRun> gaps = clip.gaps(batch.job.frames);
    if (gaps.empty()) continue;
    any = true;
    batch.console.say(fmt::format("{}: missing frames: {}", clip.name(), describe_runs(gaps)));
    nlohmann::ordered_json facts{{"status", "missing"}, {"input", clip.name()}};
    for (const auto& [first, last] : gaps) facts["runs"].push_back({first, last});
    if (batch.job.json) batch.console.print(json_line(facts));
  }
  return any;
}

void for_each_item(const std::vector<Item*>& items, const Batch& batch, Progress& progress,
                   const std::function<InOrder(Item&)>& work,
                   const std::function<void(Item&)>& after_failure) {
  stream_pictures(static_cast<int>(items.size()), [&](int index) -> InOrder {
    if (batch.console.is_interrupted()) return [] {};
    Item& item = *items[index];
    std::string cause;
    try {
      return work(item);
    } catch (const Error& error) {
      if (error.kind() == Error::Kind::wrong_call) throw;
      cause = error.what();
    } catch (const std::bad_alloc&) {
      cause = "out of memory";
    }
    return [&, cause] {
      progress.failed(item, cause);
      if (after_failure) after_failure(item);
    };
  });
}

}  // namespace tonemill
