#pragma once

// An expression as instructions that each run over a strip of pixels, so that choosing the instruction
// costs little beside doing it.

#include <array>
#include <memory>
#include <vector>

#include "graph/graph.h"

namespace tonemill::cpu {

/// Pixels in a register. All the registers and the hot part of the tables should fit the first-level cache.
inline constexpr int strip_pixels = 512;
inline constexpr int max_terms = 4;

/// The layout of a `sum`'s constants.
enum SumConstant { sum_offset, sum_low, sum_high, sum_factors };

struct Instruction {
  enum class Kind {
    fill,   ///< A constant.
    sum,    ///< clamp(offset + k0 in0 + k1 in1 + ...). The first term may be a product, k0 in0 other.
    curve,  ///< A function of `in[0]`, from a table.
    node,   ///< A graph instruction as it stands.
  };

  Kind kind = Kind::node;
  std::vector<int> out = {};  ///< One register, or three for a cube read.
  std::vector<int> in = {};   ///< Registers. A product's other factor comes last.
  int constants = 0;          ///< Where its own start in the binding's.
  bool has_product = false;
  bool is_clamped = false;
  int curve = 0;
  Value node = {};
};

struct Program {
  struct Input {
    int layer = 0;
    std::array<int, 4> registers{-1, -1, -1, -1};  ///< For each channel that is read.
  };

  std::vector<Input> inputs;
  std::vector<Instruction> instructions;
  std::vector<int> outputs;
  int register_count = 0;

  /// Its outputs are the constants, as functions of the uniforms.
  Graph constants;

  struct Curve;
  std::vector<std::shared_ptr<Curve>> curves;
};

/// Each can be switched off, to find which one changes a picture.
struct Optimisations {
  bool merge_sums = true;       ///< Additions, scalings and the clamp after them become one instruction.
  bool fit_curves = true;       ///< Costly functions of one number become tables.
  bool fit_live_curves = true;  ///< Those too that a uniform changes, which must then be fitted again.
};

Program compile(const std::vector<Value>& expression, Optimisations optimisations);

}  // namespace tonemill::cpu
