#include <algorithm>
#include <map>
#include <mutex>

#include "api/inside.h"
#include "core/platform.h"
#include "core/recent.h"
#include "engine/file_target.h"
#include "stages/catalogue.h"

namespace tonemill::api {

/// By the names of uniforms.
using Changes = std::map<std::string, double>;

struct Buffer {
  int channels;
  std::optional<Sample> sample;  ///< If not set, codes of as many bits as the look wants.

  bool operator==(const Buffer&) const = default;
};

namespace {

const OptionNames prepared_options{"backend",    "look",    "input_space", "exposure", "peak_nits",
                                   "white_nits", "wrap",    "size",        "alpha",    "no_dither",
                                   "device",     "threads", "stage",       "set"};

Target target_of(const Buffer& output, const Options& options) {
  Target target{.form = Target::Form::codes,
                .dither = !options.no_dither,
                .peak_nits = options.peak_nits,
                .alpha_room = output.channels > alpha_channel ? AlphaRoom::always : AlphaRoom::none,
                .alpha = alpha_policy_named(options.alpha)};
  if (options.size) target.size = SizeRequest::parse(*options.size);
  if (!output.sample) return target;
  if (holds_codes(*output.sample)) {
    target.depth_bits = output.sample == Sample::u8 ? 8 : 16;
  } else {
    target.form = options.encode_floats ? Target::Form::encoded : Target::Form::values;
  }
  return target;
}

void change_number(tonemill::Look& look, const std::string& name, double value) {
  Origin{excerpt(name), Error::Kind::wrong_call}.blame([&] { look.set_number(name, value); });
}

/// All that can be said of a name before its look is known.
void check_against_catalogue(const std::string& name) {
  const std::size_t dot = name.rfind('.');
  if (dot == std::string::npos) wrong_call("{}: expected ID.KEY", excerpt(name));
  const std::string key = name.substr(dot + 1, name.find('[', dot) - dot - 1);
  Names keys;
  for (const Stage& stage : catalogue()) {
    for (const Parameter& parameter : stage.parameters) keys.push_back(parameter.name);
  }
  if (std::ranges::count(keys, key) > 0 || name.starts_with("input.")) return;
  const auto named = std::ranges::find(catalogue(), name.substr(0, dot), &Stage::type);
  if (named != catalogue().end())
    Origin{excerpt(name), Error::Kind::wrong_call}.blame(
        [&] { return Arguments(named->parameters).parameter(key); });
  wrong_call("{}: no stage has a parameter '{}'", excerpt(name), excerpt(key));
}

Result render_into(const Pixels& output, const Pipeline& pipeline, const Scene& scene, Timeline& timeline) {
  Rendered rendered = pipeline.render(scene, {sink_into(image_of(output))}, timeline);
  Result result{output, fit_for(prepared_options, std::move(rendered.notes))};
  result.pixels.space = space_of(rendered.results[0].signal, output.sample);
  return result;
}

}  // namespace

struct PreparedLook::Data {
  struct Key {
    Extent extent;
    Signal signal;
    Buffer input, output;
    Changes changes;
    std::optional<FrameNumber> frame;  ///< Of a look that is keyed.

    bool operator==(const Key&) const = default;
  };

  Data(std::shared_ptr<const GivenLook> look, const Options& chosen)
      : options(chosen),
        look_options{
            .given = std::move(look), .stage = chosen.stage, .exposure = chosen.exposure, .set = chosen.set},
        files(Session({chosen.backend, chosen.device, chosen.threads})),
        is_keyed(look_for(nullptr).has_frame_keys()) {
    target_of({3, {}}, options);
    std::ignore = Pipeline(look_for(nullptr), SceneDescription::of_any_size(), {Target()}, files);
    for (const Path& path : files.paths()) stamps[path] = file_stamp(path);
  }

  tonemill::Look look_for(const ImageFile* image) const {
    return choose_look(look_options, files, image).look;
  }

  [[nodiscard]] Scene scene_of(const Pixels& input) const {
    return api::scene_of(
        input, {.input_space = options.input_space, .white_nits = options.white_nits, .wrap = options.wrap});
  }

  std::shared_ptr<const Pipeline> pipeline_for(const Scene& scene, const Pixels& input, const Buffer& output,
                                               const Changes& changes,
                                               std::optional<FrameNumber> frame = {}) {
    if (!is_keyed) frame.reset();
    const Key key{
        scene.file.display, scene.file.signal, {input.channels, input.sample}, output, changes, frame};
    const std::scoped_lock lock(mutex);
    if (const auto* known = recent.find(key)) return *known;
    tonemill::Look look = look_for(&scene.file);
    if (frame) look = look.at_frame(static_cast<double>(*frame));
    for (const auto& [name, value] : changes) change_number(look, name, value);
    Target target = target_of(output, options);
    target.stays_live = !changes.empty();
    std::shared_ptr<const Pipeline> pipeline;
    files.session().run([&] {
      pipeline = std::make_shared<Pipeline>(look, scene.description(), std::vector{target}, files);
    });
    return recent.keep(key, pipeline);
  }

  Options options;
  LookOptions look_options;
  InputFiles files;
  bool is_keyed;
  std::map<Path, std::string> stamps;
  std::mutex mutex;
  Recent<Key, std::shared_ptr<const Pipeline>> recent{8};
};

struct FrameState::Data {
  std::optional<tonemill::Look> look;  ///< With the changes, once it is known.
  Changes unchecked;
  /// What the plan is made with: a structural parameter's last value, and a live one's first, which may
  /// bring it into being.
  Changes planned;
  Timeline timeline;

  void set(const std::string& name, double value) {
    change_number(*look, name, value);
    const bool is_live = look->parameter_of_uniform(name).is_live;
    if (is_live) timeline.live_values[name] = value;
    if (!is_live || !planned.contains(name)) planned[name] = value;
  }

  /// A wrong change is refused once, and forgotten.
  void check_changes() {
    while (!unchecked.empty()) {
      const auto change = unchecked.extract(unchecked.begin());
      set(change.key(), change.mapped());
    }
  }
};

FrameState::FrameState() : data_(std::make_unique<Data>()) {}

FrameState::FrameState(const PreparedLook& prepared) : FrameState() {
  if (prepared.data_->look_options.given) data_->look = prepared.data_->look_for(nullptr);
}

FrameState::FrameState(FrameState&&) noexcept = default;
FrameState& FrameState::operator=(FrameState&&) noexcept = default;
FrameState::~FrameState() = default;

void FrameState::set(const std::string& name, double value) {
  if (data_->look) {
    data_->set(name, value);
    data_->unchecked.erase(name);
    return;
  }
  check_against_catalogue(name);
  data_->unchecked[name] = value;
}

void FrameState::cut() { data_->timeline.cut(); }

PreparedLook::PreparedLook(const Look& look, const Options& options)
    : data_(guarded(prepared_options, [&] { return std::make_shared<Data>(look.given(), options); })) {}

PreparedLook::PreparedLook(const Options& options)
    : data_(guarded(prepared_options, [&] { return std::make_shared<Data>(nullptr, options); })) {}

std::pair<int, int> PreparedLook::output_size(int width, int height) const {
  const float unread = 0;
  const Pixels output = output_for({.data = &unread, .width = width, .height = height}, Sample::f32);
  return {output.width, output.height};
}

Pixels PreparedLook::output_for(const Pixels& input, std::optional<Sample> sample) const {
  return guarded(prepared_options, [&] {
    const auto pipeline = data_->pipeline_for(data_->scene_of(input), input, {input.channels, sample}, {});
    const PlannedResult& result = pipeline->result();
    const Extent size = pipeline->planned().plan.layers[result.layer].extent;
    return Pixels::interleaved(nullptr, size.width, size.height, input.channels,
                               sample.value_or(result.depth_bits == 8 ? Sample::u8 : Sample::u16));
  });
}

bool PreparedLook::is_stale() const {
  return std::ranges::any_of(data_->stamps,
                             [](const auto& file) { return file_stamp(file.first) != file.second; });
}

Result PreparedLook::render(const Pixels& input, const Pixels& output) const {
  return guarded(prepared_options, [&] {
    const Scene scene = data_->scene_of(input);
    Timeline still;
    return render_into(output, *data_->pipeline_for(scene, input, {output.channels, output.sample}, {}),
                       scene, still);
  });
}

Result PreparedLook::render(const Pixels& input, const Pixels& output, FrameState& state,
                            double dt_seconds) const {
  if (!(dt_seconds >= 0 && dt_seconds < 1e9))
    wrong_call("the time since the last frame cannot be {}", dt_seconds);
  return guarded(prepared_options, [&] {
    FrameState::Data& frames = *state.data_;
    const Scene scene = data_->scene_of(input);
    if (!frames.look) frames.look = data_->look_for(&scene.file);
    frames.check_changes();
    frames.timeline.advance(dt_seconds);
    ++frames.timeline.frame;
    const auto pipeline = data_->pipeline_for(scene, input, {output.channels, output.sample}, frames.planned,
                                              frames.timeline.frame);
    return render_into(output, *pipeline, scene, frames.timeline);
  });
}

}  // namespace tonemill::api
