#include <glslang/Public/ResourceLimits.h>
#include <glslang/Public/ShaderLang.h>
#include <glslang/SPIRV/GlslangToSpv.h>

#include "backends/vulkan/device.h"
#include "core/fail.h"

namespace tonemill::vulkan {

std::vector<std::uint32_t> compile_glsl(const std::string& compute_shader) {
  [[maybe_unused]] static const bool started = glslang::InitializeProcess();
  glslang::TShader shader(EShLangCompute);
  const char* text = compute_shader.c_str();
  shader.setStrings(&text, 1);
  shader.setEnvInput(glslang::EShSourceGlsl, EShLangCompute, glslang::EShClientVulkan, 100);
  shader.setEnvClient(glslang::EShClientVulkan, glslang::EShTargetVulkan_1_2);
  shader.setEnvTarget(glslang::EShTargetSpv, glslang::EShTargetSpv_1_5);
  const auto rules = static_cast<EShMessages>(EShMsgSpvRules | EShMsgVulkanRules);
  glslang::TProgram program;
  program.addShader(&shader);
  if (!shader.parse(GetDefaultResources(), 460, false, rules) || !program.link(rules)) {
    fail("our own shader does not compile, which is a fault in Tonemill: {}{}", shader.getInfoLog(),
         program.getInfoLog());
  }
  std::vector<std::uint32_t> code;
  glslang::GlslangToSpv(*program.getIntermediate(EShLangCompute), code);
  return code;
}

}  // namespace tonemill::vulkan
