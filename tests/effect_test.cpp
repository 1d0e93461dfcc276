// Exported passes, run on Vulkan as an engine would run them. Those for browsers are in the editor's tests.

#include <regex>

#include "analysis/accuracy.h"
#include "colour/encoding.h"
#include "jobs/export/shader.h"

#include "shader_runners.h"
#include "support.h"

namespace tonemill::test {
namespace {

using nlohmann::json;

/// A sky, a dark block and a lamp, at any size.
Image street(Extent extent, double gain) {
  return image_of(extent, [=](int x, int y) {
    const double u = (x + 0.5) / extent.width;
    const double v = (y + 0.5) / extent.height;
    const double lamp = 30 * std::exp(-400 * (std::pow(u - 0.3, 2) + std::pow(0.56 * (v - 0.3), 2)));
    const double shade = u > 0.5 && v > 0.5 ? 0.05 : 1;
    return Triple{gain * (lamp + shade * 0.4 * u), gain * (0.7 * lamp + shade * 0.3),
                  gain * (0.3 * lamp + shade * (0.9 - 0.8 * v))};
  });
}

class Effect : public InFolder {
 protected:
  static constexpr Extent screen{96, 54};
  static constexpr double frame_seconds = 0.1;

  /// By name. They last from frame to frame.
  std::map<std::string, Image> images_;

  void make_target(const std::string& name, Extent extent) {
    if (!images_.contains(name)) images_[name] = flat_image(extent, {0, 0, 0});
  }

  /// The text defines `main`, which fills the buffer at binding 0.
  void draw(const std::string& text, const std::string& options, const std::vector<Image>& textures,
            const std::string& target) {
    std::string& spirv = compiled_[text];
    if (spirv.empty()) {
      write_file("run.comp", text);
      const Outcome compiled = shell(
          "glslangValidator -V --shift-texture-binding 1 --shift-sampler-binding 1 -o run.spv run.comp " +
          options);
      ASSERT_EQ(compiled.status, 0) << compiled.out;
      spirv = read_file("run.spv", 8);
    }
    const Extent extent = images_.at(target).extent;
    const Quads quads =
        run_spirv(spirv, Quads(std::size_t{4} * extent.width * extent.height), textures, extent.height);
    images_[target] = Image::interleaved(extent, 4, Sample::f32);
    std::ranges::copy(quads, images_[target].channels[0].at<float>(0, 0));
  }

  void draw_hlsl(const std::string& code, const std::string& function, const std::vector<Image>& textures,
                 const std::string& target, const std::string& options = "") {
    draw(code + fmt::format(
                    "\nRWStructuredBuffer<float4> io : register(u0);\n[numthreads(1, 1, 1)] void main(uint3 "
                    "id : SV_DispatchThreadID) {{ io[id.y * {} + id.x] = {}(int(id.x), int(id.y)); }}\n",
                    images_.at(target).extent.width, function),
         "-D -e main " + options, textures, target);
  }

  static Image row_of(const std::vector<double>& numbers) {
    return image_of({static_cast<int>(numbers.size()), 1}, [&](int x, int) {
      return Triple{numbers[x], 0, 0};
    });
  }

  /// As docs/shaders.md tells an engine to.
  Image run_described(const std::string& file, const Image& source,
                      std::map<std::string, double> given = {}) {
    const json facts = json::parse(read_file(Path(file).stem().string() + ".passes.json", 1));
    const auto extent_of = [&](const json& size) {
      return size.is_null() ? source.extent : Extent{size[0], size[1]};
    };
    given.insert(
        {{"width", source.extent.width}, {"height", source.extent.height}, {"seconds", frame_seconds}});
    std::vector<double> values;
    for (const json& each : facts["values"])
      values.push_back(given.contains(each["name"]) ? given[each["name"]] : each.value("value", 0.0));
    std::string constants = read_file(facts["constants"]["file"].get<std::string>(), 64);
    const Image constants_image =
        Image::interleaved(extent_of(facts["constants"]["size"]), 1, Sample::f32, constants.data());

    std::string code = read_file(file, 8);
    const bool is_glsl = file.ends_with(".glsl");
    for (int binding = 0; const std::string name : facts["textures"]) {
      const std::string declared =
          fmt::format("{} {}", is_glsl ? "uniform highp sampler2D" : "Texture2D<float4>", name);
      const std::string bound = is_glsl ? fmt::format("layout(binding = {}) {};", binding, declared)
                                        : fmt::format("{} : register(t{});", declared, binding);
      code = std::regex_replace(code, std::regex(fmt::format("{};", declared)), bound);
      ++binding;
    }
    images_["source"] = source;
    make_target("result", source.extent);
    for (const json& target : facts["targets"]) make_target(target["name"], extent_of(target["size"]));
    for (const json& pass : facts["passes"]) {
      std::vector<Image> textures{constants_image, row_of(values)};
      for (const std::string input : pass["inputs"]) textures.push_back(images_.at(input));
      if (is_glsl) {
        draw(fmt::format("#version 450\n{}layout(binding = 0) buffer Io {{ vec4 io[]; }};\nvoid main() {{ "
                         "ivec2 at = ivec2(gl_GlobalInvocationID); "
                         "io[at.y * int(gl_NumWorkGroups.x) + at.x] = {}(at.x, at.y); }}\n",
                         code, pass["function"].get<std::string>()),
             "", textures, pass["target"]);
      } else {
        draw_hlsl(code, pass["function"], textures, pass["target"]);
      }
    }
    return images_["result"];
  }

  /// ReShade's own syntax is taken apart here, and the rest runs as HLSL.
  Image run_reshade(const Image& source, int colour_space) {
    const auto [width, height] = source.extent;
    write_file("effect.hlsl", read_file("a.fx", 16));
    std::string code =
        shell(fmt::format("cpp -P -DBUFFER_WIDTH={} -DBUFFER_HEIGHT={} -DBUFFER_COLOR_SPACE={} effect.hlsl",
                          width, height, colour_space))
            .out;
    const auto matches_of = [](const std::string& text, const char* pattern) {
      const std::regex expression(pattern);
      std::vector<Names> found;
      for (auto match = std::sregex_iterator(text.begin(), text.end(), expression);
           match != std::sregex_iterator(); ++match)
        found.emplace_back(match->begin(), match->end());
      return found;
    };
    images_ = {{"tm_source", source}, {"tm_constants", read_image("a.constants.png")}};
    make_target("result", source.extent);
    for (const Names& texture : matches_of(code, R"(texture (\w+)_texture \{ Width = (\d+); Height = (\d+))"))
      make_target(texture[1], {std::stoi(texture[2]), std::stoi(texture[3])});
    const std::vector<Names> passes =
        matches_of(code, R"(PixelShader = tm_draw_(\w+);( RenderTarget = (\w+)_texture)?)");

    code = code.substr(0, code.find("float4 tm_draw_")).substr(code.find('{') + 1);
    code = std::regex_replace(code, std::regex(R"(uniform (\w+ \w+) < source[^>]*>)"), "static const $1 = 0");
    code = std::regex_replace(code, std::regex(R"(uniform (\w+ \w+) <[^>]*>)"), "static const $1");
    code = std::regex_replace(code, std::regex(R"((texture|sampler) tm_.*)"), "");
    std::string head = "#define tex2Dfetch(from, at) from.Load(int3(at, 0))\n";
    for (int binding = 0; const auto& [name, image] : images_)
      head += fmt::format("Texture2D<float4> {} : register(t{});\n", name, binding++);
    for (const Names& pass : passes) {
      std::vector<Image> textures;
      for (const auto& [name, image] : images_) textures.push_back(image);
      draw_hlsl(head + code, "tonemill_" + pass[1], textures, pass[3].empty() ? "result" : pass[3]);
    }
    return images_["result"];
  }

  static Image reference(const LookOptions& options, const Image& source, Timeline& timeline,
                         const Signal& signal = {}, int depth_bits = 8) {
    Image expected = Image::interleaved(source.extent, 3, depth_bits == 8 ? Sample::u8 : Sample::u16);
    timeline.advance(frame_seconds);
    Pipeline(choose_look(options).look, {source.extent, signal}, {codes_of(depth_bits)},
             files_on(Backend::reference))
        .render({image_file_of("test", source, signal)}, {sink_into(expected)}, timeline);
    return expected;
  }

  static double codes_between(const Image& got, const Image& expected) {
    const double max_code = expected.channels[0].sample == Sample::u8 ? 255 : 1023;
    return std::round(
        max_code * largest_difference(
                       image_of(got.extent,
                                [&](int x, int y) {
                                  Triple colour = pixel(got, x, y);
                                  for (double& channel : colour)
                                    channel = std::round(max_code * std::clamp(channel, 0.0, 1.0)) / max_code;
                                  return colour;
                                }),
                       expected));
  }

 private:
  std::map<std::string, std::string> compiled_;
};

const LookOptions lens{.stage = {"white_balance temperature=5000", "bloom intensity=0.2", "vignette",
                                 "chromatic_aberration", "gt7"}};

TEST_F(Effect, DescribedPassesGiveTheReferencesPicture) {
  const std::vector<std::pair<LookOptions, std::string>> cases{
      {lens, "hlsl"},
      {{.look = "balanced"}, "glsl"},
      {{.look = "elden-ring"}, "glsl"},
      {{.stage = {"glare", "sharpen", "reinhard"}}, "glsl"}};
  for (const auto& [look, language] : cases) {
    write_shader({.look = look, .language = language, .output = "a." + language, .size = "96x54"});
    images_.clear();
    Timeline timeline;
    EXPECT_LE(codes_between(run_described("a." + language, street(screen, 1)),
                            reference(look, street(screen, 1), timeline)),
              1)
        << look.look.value_or(language);
  }
}

TEST_F(Effect, KeepsItsPictureOnAScreenOfAnotherSizeAndWithASliderMoved) {
  LookOptions moved = lens;
  moved.set = {
      "bloom.size=0.5"};  // Its narrowest part then spans pixels, as the usual one does on a real screen.
  write_shader({.look = moved, .language = "glsl", .output = "a.glsl", .uniforms = true, .size = "256x144"});
  append(moved.set, {"white_balance.temperature=9000", "bloom.intensity=0.1"});
  const Image source = street({416, 234}, 1);
  Timeline timeline;
  EXPECT_LE(codes_between(run_described("a.glsl", source,
                                        {{"white_balance.temperature", 9000}, {"bloom.intensity", 0.1}}),
                          reference(moved, source, timeline)),
            2);
}

TEST_F(Effect, AdaptsAsASequenceDoes) {
  for (const char* meter : {"auto_exposure highlights=true", "fromsoft.exposure"}) {
    const LookOptions look{.stage = {meter, "vignette", "reinhard"}};
    write_shader({.look = look, .language = "glsl", .output = "a.glsl", .size = "96x54"});
    images_.clear();
    Timeline timeline;
    for (const double gain : {0.0, 0.05, 1.0, 1.0, 0.0, 1.0, 0.1})
      EXPECT_LE(codes_between(run_described("a.glsl", street(screen, gain)),
                              reference(look, street(screen, gain), timeline)),
                2)
          << meter << " at " << gain;
  }
}

TEST_F(Effect, ForReshadeRunsOnEachKindOfBackBuffer) {
  write_shader({.look = lens, .language = "reshade", .output = "a.fx", .size = "96x54"});
  const Signal pq{.primaries = rec2020, .transfer = Transfer::pq};
  const std::array<Signal, 3> signals{{{.transfer = Transfer::srgb}, {.transfer = Transfer::scrgb}, pq}};
  for (int space = 1; const Signal& signal : signals) {
    const bool is_hdr = space > 1;
    const Image source = compute(street(screen, 1),
                                 [&](const Value& c) { return convert(is_hdr ? c : min(c, 1), {}, signal); });
    const Image got = compute(run_reshade(source, space++),
                              [&](const Value& c) { return is_hdr ? convert(c, signal, pq) : c; });
    LookOptions look = lens;
    if (is_hdr) look.peak_nits = 1000;
    Timeline timeline;
    EXPECT_LE(codes_between(got, reference(look, source, timeline, signal, is_hdr ? 10 : 8)), 1)
        << signal.describe();
  }
}

TEST_F(Effect, ForReshadeHasItsOwnNamesEverySliderAndNoBits) {
  ASSERT_EQ(
      shell("tonemill shader --look elden-ring --stage white_balance --lang reshade -o 'my look.fx'").status,
      0);
  const std::string text = read_file("my look.fx", 16);
  for (const char* wanted :
       {"namespace Tonemill_my_look", "uniform float tm_white_balance_temperature <", "#elif BUFFER_WIDTH"})
    EXPECT_NE(text.find(wanted), std::string::npos) << wanted;
  for (const char* bitwise : {"<<", ">>", " & ", " | ", "asuint", "asfloat"})
    EXPECT_EQ(text.find(bitwise), std::string::npos) << bitwise;
}

TEST_F(Effect, ThatAGdshaderCannotHoldNamesTheWayOut) {
  expect_refusal(shell("tonemill shader --stage bloom --stage gt7 --lang godot -o look.gdshader"), 2,
                 "look.gd");
  EXPECT_EQ(files_here(), Names{});
}

}  // namespace
}  // namespace tonemill::test
