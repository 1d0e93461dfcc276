#pragma once

#include <any>
#include <functional>
#include <memory>
#include <optional>
#include <set>
#include <string>

#include "backends/renderer.h"
#include "core/reach.h"
#include "formats/image_file.h"
#include "tonemill/options.h"

namespace tonemill {

/// A file as it was when it was read.
struct ReadFile {
  Path path;  ///< Absolute.
  std::string stamp;

  bool operator<(const ReadFile& other) const {
    return std::tie(path, stamp) < std::tie(other.path, other.stamp);
  }
};

/// Something that was made from files.
struct Loaded {
  std::any thing;
  std::set<ReadFile> files;
};

/// The device, the threads, the reach into files and the caches. Copies share them, on any number of threads.
class Session {
 public:
  enum class Keeps {
    looks,     ///< Compiled plans, and what looks read.
    pictures,  ///< Also the last file's layers and what is computed from them. It renders on one thread at a
               ///< time.
  };

  Session() : Session(SessionOptions()) {}
  explicit Session(const SessionOptions& options, Reach reach = {}, Keeps keeps = Keeps::looks);

  [[nodiscard]] const Reach& reach() const;
  [[nodiscard]] Backend backend() const;

  /// On its threads, and apart from the caller's other parallel work.
  void run(const std::function<void()>& work) const;

  /// Compiled once for all the plans that differ only in their uniforms.
  [[nodiscard]] std::shared_ptr<const Renderer> renderer_for(const Plan& plan) const;

  /// The caller must see whether its files have changed.
  [[nodiscard]] std::optional<Loaded> recall(const std::string& key) const;
  void remember(const std::string& key, const Loaded& loaded) const;

  /// The same picture, from memory if it keeps pictures.
  [[nodiscard]] ImageFile kept(const ImageFile& file) const;
  /// Null unless it keeps pictures.
  [[nodiscard]] LayerCache* computed_layers() const;

 private:
  struct State;
  std::shared_ptr<State> state_;
};

}  // namespace tonemill
