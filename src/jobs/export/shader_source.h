#pragma once

// A look as each kind of shader needs it.

#include "backends/shader/effect.h"
#include "jobs/export/shader.h"

namespace tonemill {

/// The screen that a shader reads and writes.
struct ShaderScreen {
  Signal input;
  /// What the engine wants the finished picture in. With none, it is encoded as the look says.
  std::optional<Signal> output = {};
  int depth_bits = 8;  ///< For the dither.
};

class ShaderSource {
 public:
  ShaderSource(const ShaderJob& job, const InputFiles& files);

  [[nodiscard]] bool needs_passes() const;
  /// The output's, fit for a file's name and for an identifier.
  [[nodiscard]] std::string stem() const;
  [[nodiscard]] std::string heading(const std::string& what, std::string_view mark = "//") const;

  PrintedShader function(const shader::Language& language, const ShaderScreen& screen, bool keeps_sliders);
  /// One for each usual screen, unless the job names a size or one serves for all.
  std::vector<shader::Effect> effects(const Look& aimed, const ShaderScreen& screen, shader::EffectSet& set,
                                      bool keeps_sliders, bool has_every_screen);

  const ShaderJob& job;
  const InputFiles& files;
  Look look;
  Notes notes;
  Signal output;  ///< Of what was last made.

 private:
  void take_notes(const Notes& more);

  std::string name_;
};

/// Passes with a description of them, for an engine of the user's own.
PrintedShader described_passes(ShaderSource& source, const shader::Language& language);
PrintedShader reshade_effect(ShaderSource& source);
PrintedShader threejs_module(ShaderSource& source);
PrintedShader godot_compositor_effect(ShaderSource& source);

}  // namespace tonemill
