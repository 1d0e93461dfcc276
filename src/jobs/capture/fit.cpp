#include "jobs/capture/fit.h"

#include <cminpack.h>

#include <algorithm>
#include <cmath>

#include "backends/renderer.h"
#include "core/parallel.h"
#include "core/samples.h"
#include "stages/catalogue.h"

namespace tonemill {
namespace {

/// Levenberg and Marquardt's method, on a plan that is compiled once.
class Fitter {
 public:
  Fitter(Candidate& candidate, const Names& names, const Response& response, const Image& colours,
         const Image& codes)
      : renderer_(make_renderer(Backend::cpu, response.plan(candidate, colours.extent))),
        colours_{source_of(colours)},
        wanted_(Image::interleaved(colours.extent, 3, Sample::f64)),
        residuals_(std::size_t{3} * colours.extent.width) {
    copy_pixels(codes, wanted_);
    const Plan& plan = renderer_->plan;
    for (const std::string& name : names) {
      const Parameter& parameter = candidate.look.parameter_of_uniform(name);
      const auto slot = std::ranges::find(plan.uniform_names, name) - plan.uniform_names.begin();
      unknowns_.push_back(
          {slot, plan.uniforms.at(slot),
           std::min(parameter.slider.high - parameter.slider.low, 1 + 4 * std::abs(plan.uniforms[slot])),
           parameter.legal});
    }
  }

  /// Returns the values, and leaves their residuals.
  std::vector<double> solve() {
    const int m = static_cast<int>(residuals_.size());
    const int n = static_cast<int>(unknowns_.size());
    // Each is 1 at the start, since the library's steps and its first stride are in proportion to them.
    std::vector<double> x(n, 1), scales(n), jacobian(std::size_t{1} * m * n), work(4 * n + m);
    std::vector<int> pivots(n);
    int evaluations = 0;
    const auto callback = [](void* self, int, int, const double* at, double* residuals, int) {
      static_cast<Fitter*>(self)->evaluate(at, residuals);
      return 0;
    };
    const auto part = [&](std::size_t index) { return work.data() + index * n; };
    constexpr double squared_step = 3e-5;  // Wide, since a measured curve is rough.
    if (n > 0) {
      lmdif(callback, this, m, n, x.data(), residuals_.data(), 1e-4, 1e-5, 0, 25 * (n + 1), squared_step,
            scales.data(), 1, 0.2, 0, &evaluations, jacobian.data(), m, pivots.data(), part(0), part(1),
            part(2), part(3), part(4));
    }
    evaluate(x.data(), residuals_.data());
    for (int i = 0; i < n; ++i) x[i] = unknowns_[i].value_at(x[i]);
    return x;
  }

  [[nodiscard]] double rms_codes() const {
    const int m = static_cast<int>(residuals_.size());
    return 255 * enorm(m, residuals_.data()) / std::sqrt(m);
  }

 private:
  struct Unknown {
    std::ptrdiff_t slot;
    double start, span;
    Range legal;

    [[nodiscard]] double value_at(double x) const {
      return std::isfinite(x) ? std::clamp(start + (x - 1) * span, legal.low, legal.high) : start;
    }
  };

  void evaluate(const double* x, double* residuals) const {
    std::vector<double> uniforms = renderer_->plan.uniforms;
    for (const Unknown& unknown : unknowns_) uniforms[unknown.slot] = unknown.value_at(*x++);
    const std::unique_ptr<Frame> frame = renderer_->new_frame(colours_);
    frame->prepare(renderer_->result_layer(), uniforms);
    frame->render_all(renderer_->result_layer(),
                      Image::interleaved(wanted_.extent, 3, Sample::f64, residuals));
    for (std::size_t i = 0; i < residuals_.size(); ++i)
      residuals[i] -= wanted_.channels[0].at<double>(0, 0)[i];
  }

  std::unique_ptr<Renderer> renderer_;
  Sources colours_;
  Image wanted_;
  std::vector<double> residuals_;
  std::vector<Unknown> unknowns_;
};

/// One stage of the catalogue, with some of its parameters free.
struct StageTrial {
  const Stage* stage;
  std::string encoding;
  Names free = {};
  Candidate candidate = {};
  double rms_codes = HUGE_VAL;

  [[nodiscard]] Candidate unfitted(const Response& response) const {
    Candidate result{{}, "the stage " + stage->type};
    if (stage->type != "exposure" && std::ranges::count(free, "exposure.stops") > 0)
      result.look.add("exposure");
    result.look.add(stage->type);
    if (!response.is_operator()) set_output(result.look, response.signal, encoding);
    return result;
  }

  void fit(const Response& response, const Patches& codes) {
    candidate = unfitted(response);
    rms_codes = fit_parameters(candidate, free, response, chart_colours().tuning, codes.tuning);
  }
};

void free_everything(StageTrial& trial, const Response& response) {
  if (trial.stage->type != "exposure")
    trial.free = response.plan(trial.unfitted(response), {1, 1}).uniform_names;
  trial.free.emplace_back("exposure.stops");
}

/// Puts parameters back to their defaults, one at a time, while the fit stays as good.
void simplify(StageTrial& trial, const Response& response, const Patches& codes) {
  const double allowed = 1.05 * trial.rms_codes + 0.01;
  for (std::size_t i = trial.free.size(); i-- > 0;) {
    StageTrial fewer = trial;
    fewer.free.erase(fewer.free.begin() + static_cast<std::ptrdiff_t>(i));
    fewer.fit(response, codes);
    if (fewer.rms_codes <= allowed) trial = fewer;
  }
}

}  // namespace

double fit_parameters(Candidate& candidate, const Names& uniforms, const Response& response,
                      const Image& colours, const Image& codes) {
  Fitter fitter(candidate, uniforms, response, colours, codes);
  const std::vector<double> values = fitter.solve();
  for (std::size_t i = 0; i < values.size(); ++i)
    candidate.look.set_number(uniforms[i], *parse_number(fmt::format("{:.4g}", values[i])));
  return fitter.rms_codes();
}

std::optional<Candidate> fit_stage(const Response& response, const Patches& codes,
                                   const std::function<bool(const Candidate&)>& explains) {
  // Programs write a power into files that say sRGB, or that say nothing.
  const bool is_in_doubt =
      !response.is_operator() && !response.signal.is_absolute() && !response.signal.is_linear();
  const Names encodings =
      is_in_doubt ? Names{"srgb", "gamma", "bt1886"} : Names{name_of(response.signal.transfer)};
  std::vector<StageTrial> trials;
  for (const Stage& stage : catalogue()) {
    for (const std::string& encoding : encodings) trials.push_back({&stage, encoding});
  }
  std::vector<StageTrial> good;
  stream_pictures(static_cast<int>(trials.size()), [&](int index) -> InOrder {
    StageTrial& trial = trials[index];
    try {
      free_everything(trial, response);
      trial.fit(response, codes);
      if (!explains(trial.candidate)) return [] {};
      simplify(trial, response, codes);
    } catch (const Error&) {  // It needs a file, neighbours or another signal.
      return [] {};
    }
    return [&] { good.push_back(trial); };
  });
  const double least = good.empty() ? 0 : std::ranges::min(good, {}, &StageTrial::rms_codes).rms_codes;
  std::erase_if(good, [&](const StageTrial& trial) { return trial.rms_codes > 1.1 * least + 0.02; });
  std::ranges::stable_sort(good, {}, [](const StageTrial& trial) {
    return trial.free.size() + trial.candidate.look.steps.size();
  });
  return good.empty() ? std::nullopt : std::optional(good[0].candidate);
}

}  // namespace tonemill
