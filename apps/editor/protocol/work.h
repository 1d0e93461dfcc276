#pragma once

// The user's work, as the page holds it and the program keeps it.

#include "protocol/record.h"

namespace tonemill::page {

using Values = std::map<std::string, Setting>;

struct Key {
  double at = 0;
  Setting value = {};
  TONEMILL_RECORD(Key, at, value)
};

using KeyLists = std::map<std::string, std::vector<Key>>;

/// Those of a stage, or of one of a look's tables. What is keyed by frame has no value.
struct Settings {
  Values values = {};
  KeyLists keys = {};
  TONEMILL_RECORD(Settings, values, keys)
};

struct StepData {
  std::string type = {};
  std::string id = {};
  bool enabled = true;
  std::string input = {};
  Settings settings = {};
  KeyLists day = {};
  TONEMILL_RECORD(StepData, type, id, enabled, input, settings, day)
};

/// Its paths are whole.
struct LookData {
  std::string description = {};
  bool is_unchosen = false;
  Settings input = {};
  std::vector<StepData> steps = {};
  Settings output = {};
  std::map<std::string, Settings> pictures = {};
  TONEMILL_RECORD(LookData, description, is_unchosen, input, steps, output, pictures)
};

/// All that a reload, a second tab or the next start must have.
struct Work {
  std::string id = {};      ///< Of the file that keeps it. Each folder that is opened gets another.
  std::string folder = {};  ///< Or a pattern: what the film strip shows.
  std::string path = {};    ///< The picture in hand. With none, the start page shows.
  std::optional<double> at_seconds = {};
  LookData look = {};
  LookData base = {};        ///< The look that it started from. What differs from that is the user's grade.
  std::string name = {};     ///< Of that look.
  std::string origin = {};   ///< The file that it came from or was saved to, if any.
  bool follows_file = true;  ///< No look has been chosen, so each picture gets its own under the grade.
  bool is_saved = true;
  std::optional<LookData> pinned = {};  ///< To compare with.
  Names lut_folders = {};
  bool skips_missing = false;
  TONEMILL_RECORD(Work, id, folder, path, at_seconds, look, base, name, origin, follows_file, is_saved,
                  pinned, lut_folders, skips_missing)
};

/// One picture through one look.
struct Shown {
  std::string path = {};
  std::optional<double> at_seconds = {};
  LookData look = {};
  TONEMILL_RECORD(Shown, path, at_seconds, look)
};

}  // namespace tonemill::page
