#pragma once

#include <map>
#include <mutex>

#include "jobs/input.h"
#include "stages/context.h"

namespace tonemill {

/// Reads the files that a look names from disk, and keeps what is slow to read.
class FileAssets : public Assets {
 public:
  FileAssets() = default;
  /// For a render of `main_input`, whose other layers a look may name.
  FileAssets(std::string main_input, InputOptions options)
      : main_input_(std::move(main_input)), options_(std::move(options)) {}

  /// The same for another render, which shares what this has read, on any thread.
  [[nodiscard]] FileAssets for_input(const std::string& main_input, const InputOptions& options) const;

  Image image(const std::string& path) override;
  Light light(const std::string& path, const std::optional<std::string>& layer) override;
  Lut lut(const std::string& path, const std::string& layout, int index) override;
  Lut ocio_view(OcioView& view, double max_error_codes) override;
  Image grading_strip(const std::string& path, int id, const std::string& map) override;

 private:
  std::string main_input_;
  InputOptions options_;
  struct Kept {
    std::mutex mutex;
    std::map<std::string, Image> images;
    std::map<std::string, Lut> luts;
    std::map<std::string, std::pair<OcioView, Lut>> views;
  };
  std::shared_ptr<Kept> kept_ = std::make_shared<Kept>();
};

}  // namespace tonemill
