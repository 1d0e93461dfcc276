#include "progress.h"

#include "core/platform.h"
#include "jobs/sequence/frame_numbers.h"
#include "terminal.h"

namespace tonemill {
namespace {

std::string clock_text(double seconds) {
  const long whole = std::lround(seconds);
  return whole < 3600 ? fmt::format("{}:{:02}", whole / 60, whole % 60)
                      : fmt::format("{}:{:02}:{:02}", whole / 3600, whole / 60 % 60, whole % 60);
}

/// Its notes, then any failure.
Names lines_of(const FileReport& file) {
  Names lines;
  for (const Note& note : file.notes) lines.push_back(worded(note.message));
  if (file.failure) lines.push_back(worded(*file.failure));
  return lines;
}

nlohmann::ordered_json facts_of(const FileReport& file, std::size_t count, std::size_t total) {
  nlohmann::ordered_json facts{
      {"status", name_of(file.status)}, {"input", file.input.string()}, {"output", file.output.string()}};
  if (file.frame) facts["frame"] = *file.frame;
  facts.update({{"count", count}, {"total", total}, {"notes", lines_of(file)}});
  return facts;
}

}  // namespace

double Progress::Pass::seconds() const {
  return std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
}

Listener Progress::listener() {
  return {.on_pass_start =
              [this](FileReport::Status kind, std::size_t total) {
                pass_ = Pass{kind, total};
              },
          .on_pass_end = [this] { end_pass(); },
          .on_file = [this](const FileReport& file) { pass_ ? tell_of(file) : tell_of_one_picture(file); },
          .on_note = [](const Note& note) { say(worded(note.message)); },
          .on_gap = [this](const Gap& gap) { tell_of_gap(gap); },
          .is_interrupted = was_interrupted};
}

void Progress::print_for_script(const nlohmann::ordered_json& facts) const {
  if (as_json_) print(facts.dump(-1, ' ', false, nlohmann::json::error_handler_t::replace) + "\n");
}

void Progress::tell_of_failure(const FileReport& file) const { print_for_script(facts_of(file, 1, 1)); }

void Progress::tell_of_one_picture(const FileReport& file) const {
  for (const Note& note : file.notes)
    say((note.kind == Note::Kind::choice ? file.input.string() + ": " : "") + worded(note.message));
  if (file.failure) say(worded(*file.failure));
  if (file.status == FileReport::Status::skipped) say(file.output.string() + " is up to date");
  print_for_script(facts_of(file, 1, 1));
}

void Progress::tell_of(const FileReport& file) {
  const bool has_failed = file.status == FileReport::Status::failed;
  const std::string name = file.input.string() + ": ";
  for (const std::string& line : lines_of(file)) {  // Each note once, however many files give it.
    const std::string fact = line.starts_with(name) ? line.substr(name.size()) : line;
    if (pass_->said.insert(fact).second || has_failed) say(name + fact);
  }
  if (has_failed) {
    ++pass_->failed;
  } else {
    ++(file.status == FileReport::Status::skipped ? pass_->skipped : pass_->done);
  }
  pass_->total = std::max(pass_->total, pass_->count());  // A clip's is a guess.
  print_for_script(facts_of(file, pass_->count(), pass_->total));
  show_pace(file);
}

void Progress::show_pace(const FileReport& file) const {
  const std::size_t count = pass_->count();
  const std::size_t total = pass_->total;
  const double per_second = static_cast<double>(pass_->done + pass_->failed) / pass_->seconds();
  std::string pace;
  if (per_second > 0)
    pace = fmt::format("  {:.1f} a second, {} left", per_second,
                       clock_text(static_cast<double>(total - count) / per_second));
  if (standard_error_is_terminal()) {
    constexpr std::size_t bar_width = 24;
    show_status(fmt::format("{} [{:<{}}] {}/{}{}", name_of(pass_->kind),
                            std::string(bar_width * count / total, '#'), bar_width, count, total, pace));
  } else if (!as_json_ && file.status == FileReport::Status::rendered) {
    say(fmt::format("{}/{} {}{}", count, total, file.output.string(), pace));
  }
}

void Progress::end_pass() {
  const auto part = [](std::size_t count, std::string_view what) {
    return count > 0 ? fmt::format(", {} {}", count, what) : "";
  };
  const std::string verb = name_of(pass_->kind);
  say(fmt::format("{} {} of {} in {:.1f} s{}{}", verb, pass_->done, pass_->total, pass_->seconds(),
                  part(pass_->skipped, "up to date"), part(pass_->failed, "failed")));
  print_for_script({{"status", "finished"},
                    {verb, pass_->done},
                    {"skipped", pass_->skipped},
                    {"failed", pass_->failed},
                    {"seconds", pass_->seconds()}});
  pass_.reset();
}

void Progress::tell_of_gap(const Gap& gap) const {
  say(describe_gap(gap));
  print_for_script({{"status", "missing"}, {"input", gap.sequence}, {"runs", gap.runs}});
}

}  // namespace tonemill
