#pragma once

#include <optional>
#include <string>

#include "engine/input_files.h"
#include "stages/context.h"

namespace tonemill {

/// Reads the files that a look names, each once for a run.
class FileAssets : public Assets {
 public:
  explicit FileAssets(InputFiles files) : files_(std::move(files)) {}

  Image image(const std::string& path) override;
  SecondPicture light(const std::string& path, const std::optional<std::string>& layer) override;
  Lut lut(const std::string& path, const std::string& layout, int index) override;
  Lut ocio_view(OcioView& view, double max_error_codes) override;
  Image grading_strip(const std::string& path, int id, const std::string& map) override;

  /// For the rest of the run, a table in memory stands for the file `path`.
  void provide_lut(const std::string& path, const Lut& lut);

 private:
  InputFiles files_;
};

}  // namespace tonemill
