#include "engine/session.h"

#include <map>
#include <mutex>

#include "core/digest.h"
#include "core/fail.h"
#include "core/parallel.h"
#include "core/recent.h"

namespace tonemill {
namespace {

std::string structure_of(const Plan& plan) {
  Digest digest;
  digest.add(plan.precision).add(plan.uniforms.size());
  for (const Layer& layer : plan.layers) digest.add(layer.structure());
  for (const Meter& meter : plan.meters) digest.add(meter.layer).add(meter.slot);
  return digest.text();
}

}  // namespace

struct Session::State {
  Backend backend;
  std::string gpu;
  Threads threads;
  Reach reach;
  Keeps keeps;

  std::mutex renderers_mutex = {};
  Recent<std::string, std::shared_ptr<const Renderer>> renderers{12};
  std::mutex loaded_mutex = {};
  Recent<std::string, Loaded> loaded{32};

  std::string kept_file = {};
  std::map<std::string, Source> kept_layers = {};
  LayerCache computed_layers{std::size_t{768} << 20};
};

Session::Session(const SessionOptions& options, Reach reach, Keeps keeps) {
  if (options.threads && *options.threads < 1) wrong_option({"threads"}, "it must be at least 1");
  state_.reset(new State{backend_named(options.backend), options.device.value_or(""),
                         Threads(options.threads), std::move(reach), keeps});
}

const Reach& Session::reach() const { return state_->reach; }

Backend Session::backend() const { return state_->backend; }

void Session::run(const std::function<void()>& work) const { state_->threads.run(work); }

std::shared_ptr<const Renderer> Session::renderer_for(const Plan& plan) const {
  const std::string key = structure_of(plan);
  const std::scoped_lock lock(state_->renderers_mutex);
  if (const auto* known = state_->renderers.find(key)) return *known;
  return state_->renderers.keep(key, make_renderer(state_->backend, plan, state_->gpu));
}

std::optional<Loaded> Session::recall(const std::string& key) const {
  const std::scoped_lock lock(state_->loaded_mutex);
  const Loaded* known = state_->loaded.find(key);
  return known != nullptr ? std::optional(*known) : std::nullopt;
}

void Session::remember(const std::string& key, const Loaded& loaded) const {
  const std::scoped_lock lock(state_->loaded_mutex);
  state_->loaded.keep(key, loaded);
}

ImageFile Session::kept(const ImageFile& file) const {
  if (state_->keeps != Keeps::pictures) return file;
  const std::string identity = file.path.string() + file_stamp(file.path);
  if (identity != state_->kept_file) state_->kept_layers.clear();
  state_->kept_file = identity;
  if (file.clip) return file;  // Its frame is in memory already.
  Source& pixels = state_->kept_layers[file.layer];
  if (!pixels) pixels = file.in_memory().stored;
  ImageFile whole = file;
  whole.stored = pixels;
  whole.data_x = whole.data_y = 0;
  return whole;
}

LayerCache* Session::computed_layers() const {
  return state_->keeps == Keeps::pictures ? &state_->computed_layers : nullptr;
}

}  // namespace tonemill
