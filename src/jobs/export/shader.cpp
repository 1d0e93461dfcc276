#include "jobs/export/shader.h"

#include "engine/output_files.h"
#include "jobs/export/shader_source.h"

namespace tonemill {
namespace {

template <const shader::Language& language>
PrintedShader function_or_passes(ShaderSource& source) {
  return source.needs_passes() ? described_passes(source, language)
                               : source.function(language, {input_signal(source.look)}, source.job.uniforms);
}

PrintedShader godot_shader(ShaderSource& source) {
  const Path& output = source.job.output;
  if (lower_case(output.extension().string()) == ".gd") return godot_compositor_effect(source);
  if (source.needs_passes()) {
    wrong_call({"or leave out such stages with", {"skip_spatial"}},
               "the look has stages that need more than a .gdshader is given; for a compositor effect, name "
               "the output {}.gd",
               output.stem().string());
  }
  source.look.aim_at_sdr();
  PrintedShader printed = source.function(shader::gdshader, {Signal(), Signal()}, true);
  printed.text += R"(
uniform sampler2D tonemill_screen : hint_screen_texture;

void fragment() {
  COLOR = vec4(tonemill(textureLod(tonemill_screen, SCREEN_UV, 0.0).rgb), 1.0);
}
)";
  // A material, with the tables bound.
  const auto resource = [](const char* type, const std::string& name, const std::string& id) {
    return fmt::format("[ext_resource type=\"{}\" path={} id=\"{}\"]\n", type,
                       nlohmann::json(name).dump(-1, ' ', false, nlohmann::json::error_handler_t::replace),
                       id);
  };
  std::string head = "[gd_resource type=\"ShaderMaterial\" format=3]\n\n" +
                     resource("Shader", output.filename().string(), "shader");
  std::string settings = "\n[resource]\nshader = ExtResource(\"shader\")\n";
  for (std::size_t i = 0; i < printed.side_files.size(); ++i) {
    head += resource("Texture2D", printed.side_files[i].name, fmt::format("table{}", i));
    settings += fmt::format("shader_parameter/tonemill_table{0} = ExtResource(\"table{0}\")\n", i);
  }
  printed.side_files.push_back({source.stem() + ".tres", head + settings});
  return printed;
}

struct ShaderKind {
  const char* language;
  const char* extension;
  PrintedShader (*print)(ShaderSource&);
};

constexpr std::array<ShaderKind, 6> shader_kinds{{{"glsl", ".glsl", function_or_passes<shader::glsl>},
                                                  {"hlsl", ".hlsl", function_or_passes<shader::hlsl>},
                                                  {"wgsl", ".wgsl", function_or_passes<shader::wgsl>},
                                                  {"reshade", ".fx", reshade_effect},
                                                  {"threejs", ".js", threejs_module},
                                                  {"godot", ".gd", godot_shader}}};

const ShaderKind& shader_kind_named(const std::string& language) {
  return shader_kinds[index_of_option("lang", language, shader_language_names())];
}

/// A shader's name may end in anything but these.
void check_shader_name(const Path& path) {
  const std::string extension = lower_case(path.extension().string());
  if (has_image_extension(path) ||
      std::ranges::count(words(".toml .conf .cube .clf .ocio .csv .xml .json .bin .tres"), extension) > 0)
    fail("cannot write {}: a {} file is of another type than a shader", path.string(), extension);
}

}  // namespace

Names shader_language_names() {
  Names names;
  for (const ShaderKind& kind : shader_kinds) names.emplace_back(kind.language);
  return names;
}

std::string shader_extension(const std::string& language) { return shader_kind_named(language).extension; }

PrintedShader print_shader(const ShaderJob& job, const InputFiles& files) {
  const ShaderKind& kind = shader_kind_named(job.language);
  ShaderSource source(job, files);
  PrintedShader printed = kind.print(source);
  printed.notes = source.notes;
  return printed;
}

Notes write_shader(const ShaderJob& job, const InputFiles& files) {
  check_shader_name(job.output);
  auto [text, side_files, notes] = print_shader(job, files);
  const OutputFiles outputs(files, job.overwrite);
  std::vector<std::unique_ptr<AtomicFile>> drafts;
  for (const auto& [name, content] : side_files) {
    const Path path = job.output.parent_path() / name;
    AtomicFile& file = *drafts.emplace_back(outputs.create(path, Naming::guarded));
    if (const Image* pixels = std::get_if<Image>(&content)) {
      const bool has_bytes = pixels->channels[0].sample == Sample::u8;
      write_image(file, output_format_of(path), *pixels,
                  {.transfer = has_bytes ? Transfer::srgb : Transfer::linear}, has_bytes ? 8 : 32);
    } else {
      file.write(std::get<std::string>(content));
    }
    notes.push_back({Note::Kind::output, {"it goes with " + path.string()}});
  }
  drafts.push_back(outputs.create_text(job.output, text));
  for (const std::unique_ptr<AtomicFile>& draft : drafts) outputs.commit(*draft, Naming::guarded);
  return notes;
}

}  // namespace tonemill
