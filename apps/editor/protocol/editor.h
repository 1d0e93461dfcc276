#pragma once

#include "protocol/gallery.h"
#include "protocol/previewer.h"
#include "protocol/workspace.h"

namespace tonemill {

struct EditorJob {
  std::string image = {};  ///< With none, it starts on a test card, in the current folder.
  InputOptions input = {};
  LookOptions look = {};
  SessionOptions session = {};
  Names folders = {};
};

inline constexpr std::size_t max_upload_mib = 2048;

/// What the editor's page can ask for. The page holds the work, and sends it with each question, so nothing
/// is lost here by a failure. One thread at a time.
class Editor {
 public:
  explicit Editor(EditorJob job);

  /// `what` is a name in apps/editor/page/api.ts.
  nlohmann::json answer(const std::string& what, const nlohmann::json& request);
  /// The pixels, and the facts about them.
  std::pair<Image, nlohmann::json> view(const nlohmann::json& request);

  Workspace& workspace() { return workspace_; }

 private:
  using Json = nlohmann::json;

  /// For one question.
  [[nodiscard]] InputFiles files() const { return InputFiles(session_); }
  [[nodiscard]] RenderOptions options_for(const Json& source) const;
  const Scene& show(const Json& source);
  [[nodiscard]] Json open_look(const std::string& path) const;
  Notes write_file(const Json& request, const Path& path, bool overwrite);
  [[nodiscard]] Json work_on(const std::string& image, const InputOptions& input,
                             const LookOptions& look) const;

  Json start(const Json& request);
  Json built_in(const Json& request);
  Json open(const Json& request);
  Json picture(const Json& request);
  Json probe(const Json& request);
  Json curve(const Json& request);
  Json pick(const Json& request);
  Json command(const Json& request);
  Json write(const Json& request);

  EditorJob job_;
  Workspace workspace_;
  Session session_;
  Previewer previewer_;
  Gallery gallery_;
  Json first_work_;
};

}  // namespace tonemill
