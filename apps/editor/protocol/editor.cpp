#include "protocol/editor.h"

#include <tonemill/photometry.h>

#include "core/platform.h"
#include "jobs/sequence/metering.h"
#include "protocol/look_data.h"
#include "protocol/opening.h"
#include "protocol/panels.h"
#include "protocol/regrade.h"
#include "protocol/wording.h"
#include "protocol/writing.h"
#include "sunset.h"

namespace tonemill::page {
namespace {

using namespace std::chrono_literals;

Path real_folder_of(const Path& file) {
  std::error_code ignored;
  return real_path(file, ignored).parent_path();
}

Names files_of_typed_stages(const EditorJob& job) {
  if (job.look.stage.empty()) return {};
  LookOptions options{.look = job.look.look, .import = job.look.import};
  Look base = job.look.look ? choose_look(options).look : Look();
  for (Step& step : base.steps)
    step.enabled = false;  // They are there only for `before` and `after` to name.
  base.output = Look().output;
  return choose_look({.given = given(base), .stage = job.look.stage}).look.files();
}

/// Those of the files that were named when the editor was started, and no folder that a look points to.
std::vector<Path> opened_folders(const EditorJob& job) {
  if (job.image.empty()) return {};
  const Path first = is_plain_file(job.image) || is_directory(Path(job.image))
                         ? Path(job.image)
                         : Listing::of({job.image}).clips(Numbered::never).at(0).files[0].path;
  std::vector<Path> folders =
      is_directory(first) ? std::vector{first} : std::vector{first.parent_path(), real_folder_of(first)};
  const ImportOptions& import = job.look.import;
  Names files = import.corona;
  const char* ocio_config = std::getenv("OCIO");
  files.insert(files.end(), {job.look.look.value_or(""), import.grading.value_or(""),
                             ocio_config != nullptr ? ocio_config : ""});
  append(files, files_of_typed_stages(job));
  for (const std::string& file : files) {
    std::error_code missing;
    if (std::filesystem::exists(file, missing)) folders.push_back(real_folder_of(file));
  }
  for (const Names& named : {job.folders, import.lut_dir})
    folders.insert(folders.end(), named.begin(), named.end());
  return folders;
}

std::string stamp_within(const Reach& reach, const Path& path) {
  if (path.empty()) return "";
  reach.check(path);
  return file_stamp(path);
}

}  // namespace

Editor::Editor(EditorJob job)
    : job_(std::move(job)),
      own_folder_(job_.own_folder ? *job_.own_folder : editors_folder()),
      store_(own_folder_ / "work"),
      workspace_(opened_folders(job_), own_folder_),
      session_(job_.session, workspace_.reach()),
      previewer_(job_.session, workspace_.reach()) {
  const Opened first = open_first();
  document_.work = first.work;
  first_remarks_ = first.remarks;
  store_.prune();
  workspace_.remove_unused_uploads([&](const std::string& drop) { return store_.mentions(drop); });
  if (first.work.path.empty()) return;
  const std::vector<RecentWork> earlier = store_.recent();
  const auto same = std::ranges::find_if(
      earlier, [&](const RecentWork& work) { return work.folder == first.work.folder && !work.is_saved; });
  if (same != earlier.end()) offer_ = *same;
  store_.keep(first.work);
}

Opened Editor::open_first() {
  try {
    return Opener(workspace_, files(), {}).first(job_.image, job_.input, job_.look);
  } catch (const Error&) {
    const Remark failure = remark_on_failure();
    if (failure.cures.empty() || job_.image.empty() || names_a_look(job_.look)) throw;
    unopened_ = {absolute_path(job_.image).string()};
    return {Opener(workspace_, files(), {}).first("", {}, {}).work, {failure}};
  }
}

bool Editor::is_abandoned() const {
  // A browser may freeze a tab for hours, so a page counts until it says that it leaves.
  const auto is_open = [](const auto& page) { return Clock::now() - page.second < 12h; };
  return last_heard_ && Clock::now() - *last_heard_ > 10s && std::ranges::none_of(pages_, is_open) &&
         !task_.progress().is_running;
}

Start Editor::start(const Nothing& /*request*/) {
  Start start{document_,
              std::exchange(first_remarks_, {}),
              document_.revision == 0 ? offer_ : std::nullopt,
              unopened_,
              catalogue_for_page(),
              {},
              workspace_.reaches_all(),
              max_upload_mib,
              std::string{static_cast<char>(Path::preferred_separator)}};
  for (const Path& place : workspace_.places()) start.places.push_back(place.string());
  return start;
}

Document Editor::document(const Nothing& /*request*/) { return document_; }

Kept Editor::keep(const Document& request) {
  if (request.revision != document_.revision) return {document_.revision, document_.work};
  if (!request.work.path.empty()) store_.keep(request.work);
  document_ = {document_.revision + 1, request.work};
  return {document_.revision};
}

Pulse Editor::pulse(const PulseRequest& request) {
  last_heard_ = pages_[request.page] = Clock::now();
  if (request.is_leaving) pages_.erase(request.page);
  const Progress progress = task_.progress();
  if (adapting_ && !progress.is_running) previewer_.adapt(*std::exchange(adapting_, nullptr));
  const Path folder =
      is_directory(Path(request.folder)) ? Path(request.folder) : Path(request.folder).parent_path();
  const Reach& reach = workspace_.reach();
  return {document_.revision, stamp_within(reach, folder), stamp_within(reach, request.path),
          previewer_.look_revision(), progress};
}

std::vector<RecentWork> Editor::recent(const Nothing& /*request*/) {
  return workspace_.reaches_all() ? store_.recent() : std::vector<RecentWork>();
}

Work Editor::restore(const Named& id) {
  Work work = store_.read(id.name);
  workspace_.reach().check(work.path);
  return work;
}

std::vector<Entry> Editor::list(const Named& folder) { return workspace_.list(folder.name); }

std::vector<StripPicture> Editor::pictures(const Named& folder) {
  return pictures_of(folder.name, workspace_.reach());
}

Names Editor::locate(const LocateRequest& request) {
  std::vector<Path> folders{request.folder};
  for (const RecentWork& work : recent({})) folders.emplace_back(work.folder);
  std::erase(folders, "");
  return workspace_.locate(request.files, folders);
}

std::string Editor::example(const Nothing& /*request*/) {
  const Path path = workspace_.place_for_upload(std::string(32, 'e'), "sunset.exr");
  if (!exists(path)) session_.run([&] { write_sunset(path, {1024, 576}, 2, scale_from_ev100(10.0)); });
  return path.string();
}

Opened Editor::open(const OpenRequest& request) {
  return Opener(workspace_, files(), request.work).open(request);
}

Opened Editor::choose(const ChooseRequest& request) {
  return Opener(workspace_, files(), request.work).choose(request.name, request.drops_grade);
}

PictureFacts Editor::picture(const Shown& shown) {
  const std::string stamp = stamp_within(workspace_.reach(), shown.path);
  const Sitting sitting = previewer_.sit(shown);
  PictureFacts facts = describe_picture(sitting, look_from(shown.look), files());
  facts.stamp = stamp;
  return facts;
}

View Editor::view(const ViewRequest& request) { return previewer_.view(request); }

View Editor::thumbnail(const ThumbnailRequest& request) {
  const Work& work = request.work;
  const Opener opener(workspace_, files(), work);
  Look look = look_from(work.look);
  if (request.look) {
    look = look_from(Opener(workspace_, files(), work).choose(*request.look, false).work.look);
  } else if (work.follows_file && request.path != work.path) {
    const std::string key = request.path + stamp_within(workspace_.reach(), request.path) +
                            look.settings_of_picture(request.path).text_or("space", "");
    const Look* own = own_looks_.find(key);
    look = regraded(look, look_from(work.base),
                    own != nullptr ? *own : own_looks_.keep(key, opener.own_look_of(request.path).look));
  }
  return previewer_.thumbnail(previewer_.sit_small(request.path, look));
}

std::string Editor::hdr_view(const ViewRequest& request) { return previewer_.hdr_view(request); }

std::vector<ProbedStep> Editor::probe(const PlaceRequest& request) { return previewer_.probe(request); }

Three Editor::pick(const PlaceRequest& request) { return previewer_.pick(request); }

ToneCurve Editor::curve(const Shown& shown) {
  const Sitting sitting = previewer_.sit(shown);
  return tone_curve(sitting.look, pointwise_for(sitting, files()), files());
}

Progress Editor::adapt(const AdaptRequest& request) {
  workspace_.reach().check(Path(request.sequence).parent_path());
  const auto adaptation = std::make_shared<Adaptation>();
  const RenderJob job{{request.sequence},
                      own_folder_ / "unwritten" / "",
                      {.look = {.given = given(look_from(request.look))}}};
  task_.start(
      "Metering", 1,
      [adaptation, job, key = metering_key(request.look), session = session_](const Listener& listener) {
        Reporter reporter(listener);
        session.run([&] {
          Batch batch(job, InputFiles(session), reporter);
          meter_sequences(batch);
          for (const Item& item : batch.items) adaptation->by_path[item.input.string()] = item.timeline;
        });
        adaptation->look = key;
        return Remarks();
      });
  adapting_ = adaptation;
  return task_.progress();
}

std::string Editor::command(const Shown& shown) { return command_for(shown, workspace_, files()); }

Written Editor::save(const SaveRequest& request) { return save_look(request, workspace_, files()); }

Written Editor::export_table(const TableRequest& request) {
  const Sitting sitting = previewer_.sit(request.shown);
  Written written;
  session_.run([&] { written = write_table(request, sitting, files()); });
  return written;
}

Written Editor::export_pictures(const ExportRequest& request) {
  return page::export_pictures(request, workspace_, session_, task_);
}

Progress Editor::cancel(const Nothing& /*request*/) {
  task_.cancel();
  return task_.progress();
}

}  // namespace tonemill::page
