#include "jobs/file_render.h"

#include "colour/encoding.h"
#include "jobs/file_assets.h"
#include "jobs/remarks.h"
#include "jobs/survey.h"
#include "look/planner.h"

namespace tonemill {
namespace {

class FileRender : public Rendered {
 public:
  FileRender(const RenderJob& job, const ImageFile& image, Look look, const OutputFormat& format,
             std::optional<int> depth_bits, std::function<void(const OutputImage&)> write)
      : job_(job),
        image_(image),
        look_(std::move(look)),
        write_(std::move(write)),
        format_(format),
        depth_bits_(format_.checked_depth(depth_bits)),
        holds_floats_(depth_bits_ && *depth_bits_ >= format_.float_bits),
        assets_(job.shared->assets.for_input(image.path.string(), job.input)) {
    if (!job.dither) look_.output.set("dither", std::string("none"));
    if (image.alpha == Alpha::none || job.alpha != AlphaPolicy::automatic) {
      attempt(image.alpha, job.alpha == AlphaPolicy::keep && holds_alpha(), AlphaGuess::none);
    } else {
      render_with_best_alpha();
    }
  }

 private:
  [[nodiscard]] bool holds_alpha() const { return depth_bits_ != format_.bits_without_alpha; }

  /// Alpha is known only once the file has been read, so this guesses, and most files prove the first guess
  /// right. A wrong one is usually found out within a few rows.
  void render_with_best_alpha() {
    if ((!holds_floats_ || !holds_alpha()) && !image_.is_padded() &&
        attempt(Alpha::none, false, AlphaGuess::opaque))
      return;
    if (!holds_alpha()) return flatten(image_.alpha, "this format has no room for alpha");
    if (plan_for(image_.alpha, true).has_spread_light())
      return flatten(image_.alpha, "the look spreads light beyond alpha");
    const bool can_hide_light = !holds_floats_ && image_.alpha == Alpha::premultiplied;
    if (!attempt(image_.alpha, true, can_hide_light ? AlphaGuess::covers_all_light : AlphaGuess::none)) {
      flatten(Alpha::none, "alpha is zero where there is light");
    }
  }

  void flatten(Alpha alpha, std::string_view why) {
    attempt(alpha, false, AlphaGuess::none);
    notes.push_back(fmt::format("{}, so the picture is flattened onto black{}", why,
                                holds_alpha() ? "; --alpha keep keeps it" : ""));
  }

  PlannedLook plan_for(Alpha alpha, bool keep_alpha) {
    PlanOutput wanted{holds_floats_ ? PlanOutput::Form::values : PlanOutput::Form::codes, depth_bits_,
                      keep_alpha};
    if (!format_.has_tags) {
      wanted.finish = [](Picture& picture, Plan&) {
        const Signal plain{.referred = picture.signal.referred,
                           .nits_per_unit = picture.signal.nits_per_unit};
        picture.colour = convert(picture.colour, picture.signal, plain);
        picture.signal = plain;
      };
    }
    return plan_look(look_, plan_input(job_, image_, alpha), wanted, assets_);
  }

  /// Writes the file, unless what it reads proves the guess wrong or leaves the picture invisible.
  bool attempt(Alpha alpha, bool keep_alpha, AlphaGuess guess) {
    const PlannedLook planned = plan_for(alpha, keep_alpha);
    const auto survey = std::make_shared<Survey>(image_.stored, guess);
    FrameState state{.uniforms = planned.plan.uniforms, .readings = job_.readings};
    try {
      write(planned, windowed(survey, image_.data_x, image_.data_y, image_.display), state);
    } catch (const WrongAlphaGuess&) {
      return false;
    }
    if (keep_alpha && job_.alpha == AlphaPolicy::automatic && !survey->saw_coverage()) return false;
    signal = planned.output;
    notes = remarks_on_render(planned, state, *survey, image_.signal);
    if (holds_floats_ && !signal.is_linear())
      notes.push_back(fmt::format("the file holds {} values, not linear light", signal.encoding_name()));
    return true;
  }

  void write(const PlannedLook& planned, const Source& picture, FrameState& state) {
    const auto renderer = job_.shared->renderers.get(job_.look.backend, planned.plan);
    const auto frame = renderer->start(planned.sources_with(picture), state);
    const Layer& result = planned.plan.result();
    const bool is_reshaped = job_.size && job_.size->width && job_.size->height;
    write_({.extent = result.extent,
            .channel_count = result.channel_count,
            .depth_bits = depth_bits_.value_or(planned.depth_bits),
            .signal = planned.output,
            .pixel_aspect = is_reshaped ? 1 : image_.pixel_aspect,
            .band_rows = frame->band_rows(),
            .render = [&](int y, const Image& into) { frame->render(renderer->result_layer(), y, into); }});
  }

  const RenderJob& job_;
  const ImageFile& image_;
  Look look_;
  std::function<void(const OutputImage&)> write_;
  const OutputFormat& format_;
  std::optional<int> depth_bits_;
  bool holds_floats_;
  FileAssets assets_;
};

}  // namespace

Rendered render_to(const RenderJob& job, const ImageFile& image, const Look& look, const OutputFormat& format,
                   std::optional<int> depth_bits, const std::function<void(const OutputImage&)>& write) {
  return FileRender(job, image, look, format, depth_bits, write);
}

bool alpha_is_worth_keeping(const ImageFile& image) {
  if (image.alpha == Alpha::none) return false;
  bool is_kept = false;
  render_to({}, image, {}, output_format_of("any.png"), {}, [&](const OutputImage& picture) {
    is_kept = picture.channel_count > alpha_channel;
    picture.stream_interleaved(Sample::u8, [](const Image&) {});
  });
  return is_kept;
}

RenderedFile render_file(const RenderJob& job, const ImageFile& image, const Look& look, const Path& output,
                         std::optional<int> depth_bits) {
  const OutputFormat& format = output_format_of(output);
  std::unique_ptr<AtomicFile> file;
  const Rendered rendered = render_to(job, image, look, format, depth_bits, [&](const OutputImage& picture) {
    format.write(*(file = std::make_unique<AtomicFile>(output)), picture);
  });
  return {rendered, std::move(file)};
}

}  // namespace tonemill
