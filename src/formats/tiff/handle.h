#pragma once

#include <tiffio.h>

#include <array>
#include <cstdarg>

#include "core/fail.h"
#include "core/files.h"

namespace tonemill {

/// A file whose errors become ours instead of going to standard error.
class Tiff {
 public:
  Tiff(const Path& path, const char* mode) {
    const std::unique_ptr<TIFFOpenOptions, decltype(&TIFFOpenOptionsFree)> options(TIFFOpenOptionsAlloc(),
                                                                                   TIFFOpenOptionsFree);
    TIFFOpenOptionsSetErrorHandlerExtR(options.get(), remember, &cause_);
    TIFFOpenOptionsSetWarningHandlerExtR(options.get(), remember, &warning_);
#ifdef _WIN32
    tiff_.reset(TIFFOpenWExt(path.c_str(), mode, options.get()));
#else
    tiff_.reset(TIFFOpenExt(path.c_str(), mode, options.get()));
#endif
    check(tiff_ != nullptr);
  }

  [[nodiscard]] TIFF* get() const { return tiff_.get(); }

  void check(bool succeeded) const {
    if (!succeeded) fail("TIFF: {}", cause_.data());
  }

  template <class... Values>
  void set(std::uint32_t tag, Values... values) const {
    check(TIFFSetField(get(), tag, values...) == 1);
  }

  /// `Field` must be the tag's own type. With no value and no default, zero.
  template <class Field>
  [[nodiscard]] Field field(std::uint32_t tag) const {
    Field value{};
    TIFFGetFieldDefaulted(get(), tag, &value);
    return value;
  }

 private:
  using Message = std::array<char, 256>;

  static int remember(TIFF*, void* into, const char*, const char* format, va_list arguments) {
    Message& message = *static_cast<Message*>(into);
    std::vsnprintf(message.data(), message.size(), format, arguments);
    return 1;
  }

  Message cause_{};
  Message warning_{};
  std::unique_ptr<TIFF, decltype(&TIFFClose)> tiff_{nullptr, TIFFClose};
};

}  // namespace tonemill
