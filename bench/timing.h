#pragma once

#include <functional>
#include <vector>

#include "core/text.h"

namespace tonemill::bench {

struct Run {
  double milliseconds = 0;
  double peak_mib = 0;
};

using Contender = std::function<Run()>;

Run time_call(const std::function<void()>& work);

/// Starts a program with no shell, with its standard output in a file, and fails if it does.
Run time_program(const Names& command, const std::string& output = "/dev/null");

/// Each one's median run. They take turns, so that a noisy machine slows them alike.
std::vector<Run> race(const std::vector<Contender>& contenders, int rounds = 7);

}  // namespace tonemill::bench
