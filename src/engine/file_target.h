#pragma once

// A file as a target and as a sink.

#include <memory>
#include <optional>
#include <string_view>

#include "engine/output_files.h"
#include "engine/pipeline.h"
#include "formats/jpeg/jpeg_file.h"

namespace tonemill {

AlphaPolicy alpha_policy_named(std::string_view name);

/// This checks the options against the format.
Target file_target(const OutputFormat& format, const OutputOptions& options, const InputFiles& files = {});

/// With what the options say of its file, and only the metadata that it may keep.
OutputImage as_asked(OutputImage image, const OutputOptions& options, const InputFiles& files);

/// Writes a picture, which appears under its name at `commit`.
class FileSink {
 public:
  /// This checks that the file may be written.
  FileSink(OutputFiles outputs, Path path, Naming naming, OutputOptions options);

  /// For a `Target::Form::gain`, before the picture itself.
  [[nodiscard]] Sink gain_map_sink(double peak_nits);
  [[nodiscard]] Sink sink();
  void commit(const std::optional<Provenance>& provenance = {});

 private:
  OutputFiles outputs_;
  Path path_;
  Naming naming_;
  OutputOptions options_;
  std::optional<EncodedGainMap> gain_map_;
  std::unique_ptr<AtomicFile> file_;
};

}  // namespace tonemill
