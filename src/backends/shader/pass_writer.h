#pragma once

#include <cstdint>

#include "backends/shader/passes.h"
#include "backends/shader/printer.h"

namespace tonemill::shader {

/// Taps, stencils and tables, each once.
class Constants {
 public:
  /// Returns where they start, which is aligned for vectors.
  std::size_t add(const std::vector<float>& numbers);

  std::vector<float> values;

 private:
  std::map<std::uint64_t, std::size_t> offsets_;  ///< By digest.
};

/// Writes the work of one pass. An image is a function of an x and a y that gives four numbers, and each
/// method here returns such a function's name. Where the numbers are kept is left to the derived class.
class PassWriter {
 public:
  PassWriter(const Plan& plan, const Passes& passes, Constants& constants, Functions& functions)
      : plan_(plan),
        passes_(passes),
        constants_(constants),
        functions_(functions),
        language_(functions.language) {}
  virtual ~PassWriter() = default;

  std::string work_of(const Pass& pass);

 protected:
  virtual std::string stored(int index) = 0;
  virtual std::string expression(int layer) = 0;
  /// Text for one of the constants, and for the first three of a vector of them.
  virtual std::string constant_at(const std::string& index) = 0;
  virtual std::string triple_at(const std::string& vector_index) = 0;
  /// What stands before a short loop.
  [[nodiscard]] virtual std::string_view unrolled() const { return ""; }

  std::string surface(int index);
  std::string image(const std::string& body, const std::string& result);
  /// These two take an x and a y between pixels.
  virtual std::string sampler(int layer);
  std::string between_pixels(const std::string& input, const std::string& width, const std::string& height);
  std::string table_entry(const SharedTable& table);
  std::string tile_at_pixel(const SharedTable& table);

  [[nodiscard]] std::string loop(std::string_view counter, std::size_t count) const;
  /// Declares a vector of four zeros, which may change.
  [[nodiscard]] std::string zeros(std::string_view name) const;

  const Plan& plan_;
  const Passes& passes_;
  Constants& constants_;
  Functions& functions_;
  const Language& language_;

 private:
  /// Along one axis, 'x' or 'y'.
  std::string filtered(const std::string& input, const Taps& taps, char axis);
  std::string filtered_across(const std::string& input, const Resample& filter);
  std::string resampled(const std::string& input, const Resample& filter);
  std::string convolved(const std::string& input, const Stencil& stencil, Extent extent);

  std::map<int, std::string> surfaces_;
  std::map<std::string, std::string> samplers_;  ///< By image.
  std::map<const Table*, std::size_t> table_offsets_;
};

}  // namespace tonemill::shader
