#include "jobs/render.h"

#include <algorithm>

#include "jobs/file_assets.h"
#include "jobs/remarks.h"
#include "jobs/survey.h"
#include "look/planner.h"

namespace tonemill {
namespace {

class StillRender {
 public:
  explicit StillRender(const RenderJob& job)
      : job_(job),
        format_(output_format_of(job.output)),
        image_(job.inputs_are_samples ? open_samples(job.inputs, job.input)
                                      : open_input(job.inputs[0], job.input)),
        chosen_(choose_look(job.look, &image_)),
        assets_(job.inputs[0], job.input) {
    protect_inputs(job.output, job.inputs);
    protect_inputs(job.output, chosen_.files);
    if (!job.dither) chosen_.look.output.set("dither", std::string("none"));
    notes_.push_back(fmt::format("{}: {}, look {}", job.inputs[0], describe_input(image_), chosen_.name));
    std::ranges::copy(chosen_.notes, std::back_inserter(notes_));
  }

  Names run() && {
    if (image_.alpha == Alpha::none || job_.alpha != AlphaPolicy::automatic) {
      attempt(image_.alpha, job_.alpha == AlphaPolicy::keep, AlphaGuess::none);
    } else {
      render_with_best_alpha();
    }
    return notes_;
  }

 private:
  /// Alpha is known only once the file has been read, so this guesses, and most files prove the first guess
  /// right. A wrong one is usually found out within a few rows.
  void render_with_best_alpha() {
    const bool is_padded = image_.data_x > 0 || image_.data_y > 0 ||
                           image_.data_x + image_.stored->extent.width < image_.display.width ||
                           image_.data_y + image_.stored->extent.height < image_.display.height;
    const bool writes_codes = !format_.holds_floats;
    if (writes_codes && !is_padded && attempt(Alpha::none, false, AlphaGuess::opaque)) return;
    if (plan_for(image_.alpha, true).has_spread_light()) {
      attempt(image_.alpha, false, AlphaGuess::none);
      notes_.emplace_back(
          "the look spreads light beyond alpha, so the picture is flattened onto black; --alpha keep keeps "
          "it");
      return;
    }
    const bool can_hide_light = writes_codes && image_.alpha == Alpha::premultiplied;
    if (attempt(image_.alpha, true, can_hide_light ? AlphaGuess::covers_all_light : AlphaGuess::none)) return;
    attempt(Alpha::none, false, AlphaGuess::none);
    notes_.emplace_back(
        "alpha is zero where there is light, so the picture is flattened onto black; --alpha keep keeps it");
  }

  PlannedLook plan_for(Alpha alpha, bool keep_alpha) {
    const int sample_images = job_.inputs_are_samples ? static_cast<int>(job_.inputs.size()) : 1;
    const PlanOutput wanted{format_.holds_floats ? PlanOutput::Form::values : PlanOutput::Form::codes,
                            job_.depth_bits, keep_alpha};
    return plan_look(chosen_.look, {image_.display, image_.signal, alpha, sample_images}, wanted, assets_);
  }

  /// Writes the file, unless what it reads proves the guess wrong or leaves the picture invisible.
  bool attempt(Alpha alpha, bool keep_alpha, AlphaGuess guess) {
    const PlannedLook planned = plan_for(alpha, keep_alpha);
    FrameState state;
    const auto survey = std::make_shared<Survey>(image_.stored, guess);
    AtomicFile file(job_.output);
    try {
      write(planned, windowed(survey, image_.data_x, image_.data_y, image_.display), state, file);
    } catch (const WrongAlphaGuess&) {
      return false;
    }
    if (keep_alpha && job_.alpha == AlphaPolicy::automatic && !survey->saw_coverage()) return false;
    file.commit();
    std::ranges::copy(remarks_on_render(planned, state, *survey, image_.signal), std::back_inserter(notes_));
    if (format_.holds_floats && !planned.output.is_linear()) {
      notes_.push_back(
          fmt::format("the file holds {} values, not linear light", planned.output.encoding_name()));
    }
    return true;
  }

  void write(const PlannedLook& planned, const Source& picture, FrameState& state, AtomicFile& file) const {
    const auto renderer = make_renderer(job_.look.backend, planned.plan);
    const auto frame = renderer->start(planned.sources_with(picture), state);
    const Layer& result = planned.plan.result();
    format_.write(
        file,
        {.extent = result.extent,
         .channel_count = result.channel_count,
         .depth_bits = format_.holds_floats ? job_.depth_bits.value_or(32) : planned.depth_bits,
         .signal = planned.output,
         .pixel_aspect = image_.pixel_aspect,
         .band_rows = frame->band_rows(),
         .render = [&](int y, const Image& into) { frame->render(renderer->result_layer(), y, into); }});
  }

  const RenderJob& job_;
  const OutputFormat& format_;
  ImageFile image_;
  ChosenLook chosen_;
  FileAssets assets_;
  Names notes_;
};

}  // namespace

AlphaPolicy alpha_policy_named(std::string_view name) {
  return static_cast<AlphaPolicy>(index_of_option("--alpha", name, {"auto", "keep", "flatten"}));
}

Names render(const RenderJob& job) {
  if (job.inputs.size() != 1 && !job.inputs_are_samples) {
    wrong_call("render takes one image, or with --samples one image for each sample of a pixel");
  }
  return StillRender(job).run();
}

}  // namespace tonemill
