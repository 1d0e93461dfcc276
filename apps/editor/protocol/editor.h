#pragma once

#include <chrono>

#include "protocol/previewer.h"
#include "protocol/store.h"
#include "protocol/task.h"
#include "protocol/workspace.h"

namespace tonemill::page {

struct EditorJob {
  std::string image = {};  ///< With none, it opens on its start page, and reaches every folder.
  InputOptions input = {};
  LookOptions look = {};
  SessionOptions session = {};
  Names folders = {};
  std::optional<Path> own_folder = {};  ///< Where the work is kept. By default, among the user's own.
};

inline constexpr std::size_t max_upload_mib = 2048;

/// Bytes for the page, with the facts about them.
struct Reply {
  std::string text = {};
  std::optional<View> view = {};
};

/// What the editor's page can ask for. It holds the one document that every tab shows. A question brings the
/// look that it is about, so a failure changes nothing. One thread at a time.
class Editor {
 public:
  explicit Editor(EditorJob job);

  /// `what` is one of the `Questions` of `typescript`.
  Reply answer(const std::string& what, const Json& request);
  /// The text of apps/editor/page/protocol.ts.
  static std::string typescript();

  [[nodiscard]] const Workspace& workspace() const { return workspace_; }
  /// Whether it has had a page, and for some time has had none and nothing to do.
  [[nodiscard]] bool is_abandoned() const;

  Start start(const Nothing& request);
  Document document(const Nothing& request);
  Kept keep(const Document& request);
  Pulse pulse(const PulseRequest& request);
  std::vector<RecentWork> recent(const Nothing& request);
  Work restore(const Named& id);

  std::vector<Entry> list(const Named& folder);
  std::vector<StripPicture> pictures(const Named& folder);
  Names locate(const LocateRequest& request);
  std::string example(const Nothing& request);
  Opened open(const OpenRequest& request);

  Opened choose(const ChooseRequest& request);
  PictureFacts picture(const Shown& shown);
  View view(const ViewRequest& request);
  View thumbnail(const ThumbnailRequest& request);
  std::string hdr_view(const ViewRequest& request);
  std::vector<ProbedStep> probe(const PlaceRequest& request);
  Three pick(const PlaceRequest& request);
  ToneCurve curve(const Shown& shown);
  Progress adapt(const AdaptRequest& request);

  std::string command(const Shown& shown);
  Written save(const SaveRequest& request);
  Written export_table(const TableRequest& request);
  Written export_pictures(const ExportRequest& request);
  Progress cancel(const Nothing& request);

 private:
  using Clock = std::chrono::steady_clock;

  /// For one question.
  [[nodiscard]] InputFiles files() const { return InputFiles(session_); }

  /// A failure that the page can cure leaves it on its start page.
  Opened open_first();

  EditorJob job_;
  Path own_folder_;
  Store store_;
  Workspace workspace_;
  Session session_;
  Previewer previewer_;
  Document document_;
  Remarks first_remarks_;
  Names unopened_;
  std::optional<RecentWork> offer_;
  std::map<std::string, Clock::time_point> pages_;  ///< When each open one was last heard from.
  std::optional<Clock::time_point> last_heard_;
  Recent<std::string, Look> own_looks_{2000};
  std::shared_ptr<Adaptation> adapting_;  ///< The task's, until it has ended.
  Task task_;
};

}  // namespace tonemill::page
