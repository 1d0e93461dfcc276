#pragma once

#include <CLI/CLI.hpp>

#include "engine/table_look.h"
#include "terminal.h"
#include "tonemill/options.h"

namespace tonemill {

// What the commands' files share.

inline constexpr int status_failed = 1;
inline constexpr int status_wrong_call = 2;

/// State that lives as long as the command that fills it.
template <class State>
State& state_for(CLI::App& command, void (*run)(State&)) {
  const auto state = std::make_shared<State>();
  command.callback([state, run] { run(*state); });
  return *state;
}

void add_import_options(CLI::App& command, ImportOptions& options);
/// `looks`, if given, takes any number of --look.
void add_look_options(CLI::App& command, LookOptions& options, Names* looks = nullptr);
void add_session_options(CLI::App& command, SessionOptions& options);
void add_overwrite(CLI::App& command, bool& overwrite);
void add_input_options(CLI::App& command, InputOptions& options);
void add_pointwise_options(CLI::App& command, PointwiseOptions& options);

void add_render(CLI::App& app);
void add_submit(CLI::App& app);
void add_manual(CLI::App& app);

}  // namespace tonemill
