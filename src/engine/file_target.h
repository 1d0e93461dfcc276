#pragma once

// A file as a target and as a sink.

#include <memory>
#include <optional>
#include <string_view>

#include "engine/output_files.h"
#include "engine/pipeline.h"

namespace tonemill {

AlphaPolicy alpha_policy_named(std::string_view name);

Target file_target(const OutputFormat& format, const OutputOptions& options);

/// Writes a picture, which appears under its name at `commit`.
class FileSink {
 public:
  /// This checks that the file may be written.
  FileSink(OutputFiles outputs, Path path, Naming naming, std::optional<int> depth_bits);

  [[nodiscard]] Sink sink();
  void commit(const std::optional<Provenance>& provenance = {});

 private:
  OutputFiles outputs_;
  Path path_;
  Naming naming_;
  std::optional<int> depth_bits_;
  std::unique_ptr<AtomicFile> file_;
};

}  // namespace tonemill
