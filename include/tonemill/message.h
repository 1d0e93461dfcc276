#pragma once

// What Tonemill tells its user. The options that a message mentions are data, so that each program can
// spell them in its own way, or leave out those that it lacks.

#include <array>
#include <functional>
#include <optional>
#include <string>
#include <vector>

namespace tonemill {

/// By its name in options.h.
struct Option {
  std::string name;
  std::string value = {};  ///< Where it matters.
};

/// Words that lead up to an option: "say what it holds with", then `input_space`.
struct Remedy {
  std::string advice;
  Option option;
};

/// How a program writes an option, or nothing if it has no such option.
using Spelling = std::function<std::optional<std::string>(const Option&)>;

inline std::optional<std::string> plain_spelling(const Option& option) {
  return "the option " + option.name + (option.value.empty() ? "" : " = '" + option.value + "'");
}

struct Message {
  std::string text;
  std::vector<Remedy> remedies = {};  ///< Alternatives.
  std::optional<Option> about = {};   ///< The option that is at fault, if one is.
  std::vector<std::string> choices =
      {};  ///< What the first remedy's option could be, where the text lists that.
  std::optional<int> error_number =
      {};  ///< Where the system refused a file: its `errno`, or 0 if that is not known.

  /// As a single line.
  [[nodiscard]] std::string worded(const Spelling& spell = plain_spelling) const {
    std::string line = text;
    if (about) line = spell(*about).value_or(about->value.empty() ? about->name : about->value) + ": " + line;
    const char* joint = "; ";
    for (const auto& [advice, option] : remedies) {
      const std::optional<std::string> spelt = spell(option);
      if (!spelt) continue;
      line.append(joint).append(advice).append(" ").append(*spelt);
      joint = ", or ";
    }
    return line;
  }
};

/// Something to know about a job that went on.
struct Note {
  enum class Kind {
    choice,         ///< The layer, colour space and look that were taken, or how files were grouped.
    look,           ///< From a stage or an import.
    exposure,       ///< What a meter chose.
    approximation,  ///< A stand-in was used.
    output,         ///< What a file holds, or where it went.
    // Warnings.
    advice,      ///< The picture is likely not what was wanted.
    alpha,       ///< Alpha was changed or dropped.
    non_finite,  ///< Samples were cleaned.
    missing,     ///< Frames or files are not in the result.
  };

  Kind kind;
  Message message;

  [[nodiscard]] bool is_warning() const { return kind >= Kind::advice; }
};

inline std::string name_of(Note::Kind kind) {
  return std::array{"choice", "look",  "exposure",   "approximation", "output",
                    "advice", "alpha", "non_finite", "missing"}
      .at(static_cast<std::size_t>(kind));
}

using Notes = std::vector<Note>;

}  // namespace tonemill
