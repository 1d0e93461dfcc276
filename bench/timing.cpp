#include "timing.h"

#include <fcntl.h>
#include <spawn.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <chrono>

#include "core/fail.h"

namespace tonemill::bench {

Run time_call(const std::function<void()>& work) {
  const auto start = std::chrono::steady_clock::now();
  work();
  return {std::chrono::duration<double, std::milli>(std::chrono::steady_clock::now() - start).count()};
}

Run time_program(const Names& command, const std::string& output) {
  std::vector<char*> argv;
  for (const std::string& word : command) argv.push_back(const_cast<char*>(word.c_str()));
  argv.push_back(nullptr);
  posix_spawn_file_actions_t files;
  posix_spawn_file_actions_init(&files);
  posix_spawn_file_actions_addopen(&files, STDOUT_FILENO, output.c_str(), O_WRONLY | O_CREAT | O_TRUNC, 0644);
  posix_spawn_file_actions_addopen(&files, STDERR_FILENO, "/dev/null", O_WRONLY, 0);
  int status = -1;
  rusage usage{};
  Run run = time_call([&] {
    pid_t child = 0;
    if (posix_spawnp(&child, argv[0], &files, nullptr, argv.data(), environ) == 0)
      wait4(child, &status, 0, &usage);
  });
  posix_spawn_file_actions_destroy(&files);
  if (status != 0) fail("this command failed: {}", join(command, " "));
  run.peak_mib = static_cast<double>(usage.ru_maxrss) / 1024;
  return run;
}

std::vector<Run> race(const std::vector<Contender>& contenders, int rounds) {
  std::vector<std::vector<Run>> runs(contenders.size());
  for (int round = 0; round < rounds; ++round) {
    for (std::size_t i = 0; i < contenders.size(); ++i) runs[i].push_back(contenders[i]());
  }
  std::vector<Run> medians;
  for (std::vector<Run>& own : runs) {
    std::ranges::sort(own, {}, &Run::milliseconds);
    medians.push_back(own[rounds / 2]);
  }
  return medians;
}

}  // namespace tonemill::bench
