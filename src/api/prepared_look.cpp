#include <algorithm>

#include <map>
#include <mutex>

#include "api/inside.h"
#include "backends/renderer.h"
#include "core/parallel.h"
#include "core/recent.h"
#include "jobs/file_assets.h"
#include "look/output.h"
#include "look/planner.h"

namespace tonemill::api {

struct FrameState::Data {
  std::vector<Adaptation> meters;
  std::map<std::string, double> changes;
};

FrameState::FrameState() : data_(std::make_unique<Data>()) {}
FrameState::FrameState(FrameState&&) noexcept = default;
FrameState& FrameState::operator=(FrameState&&) noexcept = default;
FrameState::~FrameState() = default;

void FrameState::set(const std::string& name, double value) { data_->changes[name] = value; }
void FrameState::cut() { data_->meters.clear(); }

struct PreparedLook::Data {
  struct Compiled {
    Sources second_inputs;
    std::unique_ptr<Renderer> renderer;
  };
  using Key = std::tuple<int, int, int, Sample, int, Sample>;

  tonemill::Look look;
  Options options;
  FileAssets assets = {};
  std::mutex mutex = {};
  Recent<Key, std::shared_ptr<const Compiled>> recent{8};

  PlannedLook plan(const Pixels& input, const Pixels& output) {
    const bool has_alpha = output.channels > alpha_channel;
    const auto finish = [&](tonemill::Picture& picture, Plan&) {
      if (has_alpha) picture.alpha = picture.alpha.value_or(1);
      if (!options.encode_floats || holds_codes(output)) return;
      picture.set_premultiplied(false);
      encode_for_file(picture, look.output);
    };
    const PlanOutput wanted{holds_codes(output) ? PlanOutput::Form::codes : PlanOutput::Form::values,
                            output.sample == Sample::u8 ? 8 : 16, has_alpha, finish};
    return plan_look(look,
                     {{input.width, input.height}, signal_of(input, options.input_space), alpha_of(input)},
                     wanted, assets);
  }

  std::shared_ptr<const Compiled> compiled_for(const Pixels& input, const Pixels& output) {
    const Key key{input.width, input.height, input.channels, input.sample, output.channels, output.sample};
    const std::scoped_lock lock(mutex);
    if (const auto* known = recent.find(key)) return *known;
    PlannedLook planned = plan(input, output);
    for (Source& source : planned.second_inputs) {
      if (!source) wrong_call("the look reads a layer of the file being rendered, and there is no file");
      source = source_of(source->read_all());
    }
    return recent.keep(
        key, std::make_shared<Compiled>(Compiled{
                 planned.second_inputs, make_renderer(backend_named(options.backend), planned.plan)}));
  }

  std::vector<double> uniforms_with(const Plan& plan, const std::map<std::string, double>& changes) {
    std::vector<double> uniforms = plan.uniforms;
    for (const auto& [name, value] : changes) uniforms[look.live_slot(plan, name, value)] = value;
    return uniforms;
  }
};

PreparedLook::PreparedLook(const Look& look, const Options& options)
    : data_(new Data{look.data().look, options}) {
  guarded([&] {
    backend_named(options.backend);
    // A second picture fits one size only, so such a look is checked when that is known.
    const auto has_second_picture = [](const Step& step) {
      return std::ranges::count(step.args.parameters(), "from", &Parameter::name) > 0 &&
             step.args.has("file");
    };
    constexpr int side = 1680;  // Any number of samples to a side, up to 8, divides it.
    if (std::ranges::none_of(data_->look.steps, has_second_picture))
      data_->plan({.width = side, .height = side}, {});
  });
}

std::pair<int, int> PreparedLook::output_size(int width, int height) const {
  const auto resolves = [](const Step& step) { return step.enabled && step.stage->resolves_samples; };
  if (std::ranges::none_of(data_->look.steps, resolves)) return {width, height};
  return guarded([&] {
    checked_extent(width, height);
    const Extent extent = data_->plan({.width = width, .height = height}, {}).plan.result().extent;
    return std::pair(extent.width, extent.height);
  });
}

void PreparedLook::render(const Pixels& input, const Pixels& output) const {
  FrameState still;
  render(input, output, still, 0);
}

void PreparedLook::render(const Pixels& input, const Pixels& output, FrameState& state,
                          double dt_seconds) const {
  if (!(dt_seconds >= 0 && dt_seconds < 1e9))
    wrong_call("the time since the last frame cannot be {}", dt_seconds);
  const Image from = image_of(input);
  const Image into = image_of(output);
  // Apart from the caller's own parallel work, which might otherwise come back in while a lock is held.
  guarded([&] {
    run_apart([&] {
      const auto compiled = data_->compiled_for(input, output);
      const Renderer& renderer = *compiled->renderer;
      const Extent size = renderer.plan.result().extent;
      if (into.extent != size)
        wrong_call("the output is {} x {}, but must be {} x {}", output.width, output.height, size.width,
                   size.height);
      Sources sources = compiled->second_inputs;
      sources.insert(sources.begin(), source_of(from));
      tonemill::FrameState frame{state.data_->meters,
                                 data_->uniforms_with(renderer.plan, state.data_->changes)};
      renderer.start(sources, frame, dt_seconds)->render_all(renderer.result_layer(), into);
      state.data_->meters = frame.meters;
    });
  });
}

}  // namespace tonemill::api
