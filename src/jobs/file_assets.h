#pragma once

#include <map>

#include "stages/context.h"

namespace tonemill {

/// Reads the files that a look names from disk, each once.
class FileAssets : public Assets {
 public:
  Image image(const std::string& path) override;

 private:
  std::map<std::string, Image> images_;
};

}  // namespace tonemill
