#pragma once

#include <memory>
#include <optional>
#include <string>
#include <string_view>

#include "engine/input_files.h"
#include "engine/ledger.h"

namespace tonemill {

/// How far the user has asked for an existing file to go.
enum class Naming {
  typed_picture,  ///< They typed a picture's name, so it is replaced, as by any command.
  guarded,   ///< It is replaced only if Tonemill wrote it and nobody has changed it, or with `overwrite`.
  in_place,  ///< They asked for this very input to be edited.
};

/// The way by which a job writes files. Nothing replaces one of its inputs, or a file of another type. Copies
/// are the same job's, on any number of threads.
class OutputFiles {
 public:
  /// `writer` is as `Ledger` takes it.
  OutputFiles(InputFiles inputs, bool overwrite, const std::string& writer = {});

  /// For one picture of a run, which has inputs of its own.
  [[nodiscard]] OutputFiles beside(InputFiles inputs) const;

  [[nodiscard]] const InputFiles& inputs() const { return inputs_; }
  [[nodiscard]] Ledger& ledger() const;
  /// Whether a file stands there that a guarded output may not replace.
  [[nodiscard]] bool is_users(const Path& path) const;

  /// Fails unless the file may be written.
  void check(const Path& path, Naming naming) const;
  /// Checks, makes any missing folder, and clears the drafts that killed runs left there.
  [[nodiscard]] std::unique_ptr<AtomicFile> create(const Path& path, Naming naming) const;
  /// The same for a guarded file of text, which it also fills.
  [[nodiscard]] std::unique_ptr<AtomicFile> create_text(const Path& path, std::string_view text,
                                                        Naming naming = Naming::guarded) const;
  void commit(AtomicFile& file, Naming naming, const std::optional<Provenance>& provenance = {}) const;

  // All at once.
  void write_text(const Path& path, std::string_view text, Naming naming = Naming::guarded) const;
  void write_picture(const Path& path, Naming naming, const Image& image, const Signal& signal,
                     int depth_bits) const;

 private:
  struct Run;

  InputFiles inputs_;
  std::shared_ptr<Run> run_;
};

}  // namespace tonemill
