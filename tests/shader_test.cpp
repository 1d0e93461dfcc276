#include <regex>
#include <sstream>

#include "backends/vulkan/gpu.h"
#include "colour/encoding.h"
#include "engine/file_assets.h"
#include "graph/evaluate.h"
#include "jobs/export/shader.h"
#include "look/look_file.h"

#include "shader_runners.h"
#include "support.h"

namespace tonemill::test {
namespace {

struct ShaderCase {
  std::string name;
  std::string code;
  std::string call;
  std::vector<Image> tables;
  Image expected;
  Names table_files = {};
};

std::string replaced(const std::string& text, const std::string& pattern, const std::string& with) {
  return std::regex_replace(text, std::regex(pattern), with);
}

class Shader : public InFolder {
 protected:
  Image colours_ = random_image({96, 1}, -10, 5);

  ShaderCase exported(const std::string& look_name, const std::string& language, bool uniforms) {
    const std::string stem = fmt::format("s{}", count_++);
    write_shader({{.look = look_name}, language, stem + ".txt", uniforms, {.skip_spatial = true}});
    ShaderCase result{
        look_name + (uniforms ? " with uniforms" : ""), read_file(stem + ".txt", 1), "", {}, {}};
    result.call = result.code.find("tonemill_defaults") == std::string::npos
                      ? "tonemill(c)"
                      : "tonemill(c, tonemill_defaults)";
    for (const std::string& file : files_here()) {
      if (file.starts_with(stem + ".table"))
        result.tables.push_back(read_image(result.table_files.emplace_back(file)));
    }

    const Look look = choose_look({.look = look_name, .set = {"output.dither=none"}}).look;
    const Signal signal = language == "godot" ? Signal() : input_signal(look);
    Target target = codes_of(16);  // As a PNG of that depth would hold.
    if (language == "godot") target.form = Target::Form::screen;
    target.pointwise = PointwiseOptions{.skip_spatial = true}.for_job("a test");
    result.expected = Image::interleaved(colours_.extent, 3, Sample::u16);
    Pipeline(look, {colours_.extent, signal}, {target}, files_on(Backend::reference))
        .render({image_file_of("test", colours_, signal)}, sink_into(result.expected));
    return result;
  }

  /// Every built-in look, and one with each kind of table. Every other one keeps its parameters.
  std::vector<ShaderCase> every_case(const std::string& language) {
    EXPECT_EQ(shell("tonemill bake --look gt7 --target cube --size 9 -o gt7.cube").status, 0);
    Names looks = built_in_look_names();
    for (const std::string interpolation : {"tetrahedral", "trilinear"}) {
      write_file(looks.emplace_back(interpolation + ".toml"),
                 "version = 1\n[[stage]]\ntype = 'lut'\nfile = 'gt7.cube'\ninterpolation = '" +
                     interpolation + "'\n");
    }
    std::vector<ShaderCase> cases;
    for (const std::string& look : looks) cases.push_back(exported(look, language, cases.size() % 2 == 0));
    EXPECT_FALSE(cases.back().tables.empty());
    return cases;
  }

  static void expect_results(const ShaderCase& shader, Quads results, double most_codes = 0.5) {
    ASSERT_EQ(results.size(), 4 * shader.expected.extent.width) << shader.name;
    const Image image = Image::interleaved(shader.expected.extent, 4, Sample::f32, results.data());
    EXPECT_LE(largest_difference(image, shader.expected), most_codes / 255) << shader.name;
  }

  void run_in_vulkan(const ShaderCase& shader, const std::string& text, const std::string& options) {
    write_file("run.comp", text);
    const Outcome compiled = shell(
        "glslangValidator -V --shift-texture-binding 1 --shift-sampler-binding 1 --auto-map-bindings -o "
        "run.spv run.comp " +
        options);
    ASSERT_EQ(compiled.status, 0) << shader.name << compiled.out;
    expect_results(shader, run_spirv(read_file("run.spv", 1), quads_of(colours_), shader.tables));
    EXPECT_EQ(gpu_times().validation_messages, 0);
  }

  void run_hlsl(const ShaderCase& shader) {
    run_in_vulkan(shader,
                  replaced(shader.code, R"(Texture2D<float4> (tonemill_table(\d));)",
                           "Texture2D<float4> $1 : register(t$2);") +
                      "RWStructuredBuffer<float4> io : register(u0);\n[numthreads(1, 1, 1)] void main(uint3 "
                      "id : SV_DispatchThreadID) {\n"
                      "float3 c = io[id.x].rgb; io[id.x] = float4(" +
                      shader.call + ", 1.0); }\n",
                  "-D -e main");
  }

 private:
  int count_ = 0;
};

TEST_F(Shader, GlslRunsAsTheReferenceDoes) {
  for (const ShaderCase& shader : every_case("glsl")) {
    run_in_vulkan(
        shader,
        "#version 450\n" +
            replaced(shader.code, R"(uniform highp sampler2D tonemill_table(\d);)",
                     "layout(binding = $1) $&") +
            "layout(binding = 0) buffer Io { vec4 io[]; };\nvoid main() { uint i = gl_GlobalInvocationID.x;\n"
            "vec3 c = io[i].rgb; io[i].rgb = " +
            shader.call + "; }\n",
        "");
  }
}

TEST_F(Shader, HlslRunsAsTheReferenceDoes) {
  for (const ShaderCase& shader : every_case("hlsl")) run_hlsl(shader);
}

TEST_F(Shader, WgslRunsInChromiumAsTheReferenceDoes) {
  const std::vector<ShaderCase> cases = every_case("wgsl");
  std::vector<WebShader> shaders;
  shaders.reserve(cases.size());
  for (const ShaderCase& shader : cases) {
    shaders.push_back({shader.code +
                           "@group(0) @binding(0) var<storage, read_write> io: array<vec4f>;\n"
                           "@compute @workgroup_size(1) fn main(@builtin(global_invocation_id) id: vec3u) {\n"
                           "let c = io[id.x].rgb; io[id.x] = vec4f(" +
                           shader.call + ", 1.0); }\n",
                       shader.tables});
  }
  write_file("run.html", web_gpu_page(shaders, quads_of(colours_)));
  // Its sandbox cannot start as root or in most containers. The page is our own, and no host name resolves.
  const Outcome browser = shell(
      "HOME=$PWD timeout 120 chromium --headless --no-sandbox --user-data-dir=profile "
      "--enable-logging=stderr "
      "--disable-background-networking --host-resolver-rules='MAP * ~NOTFOUND' --disable-dev-shm-usage "
      "--enable-unsafe-webgpu --use-webgpu-adapter=swiftshader file://$PWD/run.html");
  std::size_t at = 0;
  for (const ShaderCase& shader : cases) {
    at = browser.err.find("RESULT ", at);
    ASSERT_NE(at, std::string::npos) << browser.err;
    at += std::size("RESULT");
    std::istringstream line(browser.err.substr(at, browser.err.find('\n', at) - at));
    SCOPED_TRACE(line.str().substr(0, 300));
    expect_results(shader, {std::istream_iterator<float>(line), {}});
  }
}

TEST_F(Shader, AGodotShaderRunsInGodot3AsTheReferenceDoes) {
  colours_ = random_image({96, 1}, -6, 5);  // Godot 3 loads a table's entries under 6e-5 as 0.
  const std::vector<ShaderCase> cases = every_case("godot");
  nlohmann::json job{{"colours", quads_of(colours_)}};
  for (const ShaderCase& shader : cases) {
    // Only the hint is Godot 4's own. Without it, the screen is a texture like any other.
    job["shaders"].push_back(
        {{"code", replaced(shader.code, " : hint_screen_texture", "")}, {"tables", shader.table_files}});
  }
  write_file("job.json", job.dump());
  write_file("run.gd", read_file(source_path("tests/data/run_shaders.gd"), 1));
  const Outcome godot = shell("HOME=$PWD timeout 120 xvfb-run -a godot3 --audio-driver Dummy -s run.gd");
  ASSERT_TRUE(exists(Path("results.json"))) << godot.out << godot.err;
  const auto results = nlohmann::json::parse(read_file("results.json", 8));
  for (std::size_t i = 0; i < cases.size(); ++i) {
    Quads codes = results.at(i);
    for (float& light : codes)
      light = static_cast<float>(evaluate(encode(light, {.transfer = Transfer::srgb}))[0]);
    expect_results(cases[i], codes, 1);  // Its tables and its target hold halves.
  }
}

TEST_F(Shader, AUsersTextStaysInItsComment) {
  write_file("odd.toml", R"(version = 1
description = "one\n#error two */ \"three\" ??/ \\"
[[stage]]
type = "exposure"
id = "float"
[[stage]]
type = "reinhard"
)");
  const ShaderCase shader = exported("odd.toml", "hlsl", true);
  EXPECT_THAT(shader.code, has_match("^// [^\n]*one error two"));
  run_hlsl(shader);
}

}  // namespace
}  // namespace tonemill::test
