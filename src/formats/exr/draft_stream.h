#pragma once

#include <OpenEXR/ImfIO.h>

#include "core/files.h"

namespace tonemill {

/// By which the library writes one of our files.
class ExrDraftStream : public Imf::OStream {
 public:
  explicit ExrDraftStream(AtomicFile& file) : OStream("the picture"), file_(file) {}

  void write(const char* bytes, int count) override {
    file_.write({bytes, static_cast<std::size_t>(count)});
    position_ += count;
  }
  std::uint64_t tellp() override { return position_; }
  void seekp(std::uint64_t position) override { file_.seek(position_ = position); }

 private:
  AtomicFile& file_;
  std::uint64_t position_ = 0;
};

}  // namespace tonemill
