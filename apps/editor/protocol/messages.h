#pragma once

// What the page asks, and what it is told.

#include "protocol/work.h"

namespace tonemill::page {

using Pair = std::array<double, 2>;
using Three = std::array<double, 3>;

/// A remedy that the page has a button for.
struct Cure {
  std::string option = {};
  std::string value = {};
  TONEMILL_RECORD(Cure, option, value)
};

/// A note or an error.
struct Remark {
  std::string text = {};
  std::vector<Cure> cures = {};
  bool is_warning = false;
  TONEMILL_RECORD(Remark, text, cures, is_warning)
};

using Remarks = std::vector<Remark>;

// The catalogue.

struct ParameterInfo {
  std::string name = {};
  std::string kind = {};
  std::optional<Setting> initial = {};
  std::string help = {};
  std::string unit = {};
  Names choices = {};
  bool declares = false;
  bool is_picked = false;
  Pair legal = {};
  Pair slider = {};
  TONEMILL_RECORD(ParameterInfo, name, kind, initial, help, unit, choices, declares, is_picked, legal, slider)
};

struct StageInfo {
  std::string type = {};
  std::string summary = {};
  std::string role = {};
  std::string fidelity = {};
  std::string source = {};
  std::vector<ParameterInfo> parameters = {};
  TONEMILL_RECORD(StageInfo, type, summary, role, fidelity, source, parameters)
};

struct LookInfo {
  std::string name = {};
  std::string description = {};
  TONEMILL_RECORD(LookInfo, name, description)
};

struct FormatInfo {
  std::string extension = {};
  bool is_video = false;
  bool has_quality = false;
  bool takes_profiles = false;
  TONEMILL_RECORD(FormatInfo, extension, is_video, has_quality, takes_profiles)
};

struct TargetInfo {
  std::string name = {};
  std::string extension = {};
  TONEMILL_RECORD(TargetInfo, name, extension)
};

struct FalseColourInfo {
  double below_stops = 0;
  Three colour = {};
  TONEMILL_RECORD(FalseColourInfo, below_stops, colour)
};

struct Catalogue {
  std::vector<StageInfo> stages = {};
  std::vector<ParameterInfo> input = {};
  std::vector<ParameterInfo> output = {};
  std::vector<ParameterInfo> picture = {};
  std::vector<LookInfo> looks = {};
  std::vector<FormatInfo> formats = {};
  std::vector<TargetInfo> targets = {};
  Names shapers = {};
  std::vector<TargetInfo> languages = {};
  Names spaces = {};
  std::vector<FalseColourInfo> false_colours = {};
  TONEMILL_RECORD(Catalogue, stages, input, output, picture, looks, formats, targets, shapers, languages,
                  spaces, false_colours)
};

// The document.

struct Document {
  int revision = 0;
  Work work = {};
  TONEMILL_RECORD(Document, revision, work)
};

struct Kept {
  int revision = 0;
  std::optional<Work> newer = {};  ///< Another tab has changed it meanwhile, so nothing was kept.
  TONEMILL_RECORD(Kept, revision, newer)
};

struct RecentWork {
  std::string id = {};
  std::string folder = {};
  std::string path = {};
  std::string name = {};
  bool is_saved = true;
  double age_seconds = 0;
  TONEMILL_RECORD(RecentWork, id, folder, path, name, is_saved, age_seconds)
};

struct Start {
  Document document = {};
  Remarks remarks = {};
  std::optional<RecentWork> offer = {};  ///< Unsaved work on the same pictures, from an earlier start.
  Names unopened = {};  ///< What the command line named, if the remarks hold a cure for its failure.
  Catalogue catalogue = {};
  Names places = {};  ///< The folders that the file browser starts from.
  bool reaches_all = false;
  int max_upload_mib = 0;
  std::string separator = {};
  TONEMILL_RECORD(Start, document, remarks, offer, unopened, catalogue, places, reaches_all, max_upload_mib,
                  separator)
};

struct Progress {
  std::string verb = {};  ///< Empty if nothing has been started.
  int done = 0;
  int total = 0;
  bool is_running = false;
  Remarks remarks = {};  ///< Once it has ended.
  TONEMILL_RECORD(Progress, verb, done, total, is_running, remarks)
};

struct PulseRequest {
  std::string page = {};
  std::string folder = {};
  std::string path = {};
  bool is_leaving = false;
  TONEMILL_RECORD(PulseRequest, page, folder, path, is_leaving)
};

/// What the page watches. A stamp changes when its file or folder does.
struct Pulse {
  int revision = 0;
  std::string folder_stamp = {};
  std::string stamp = {};
  int look_revision = 0;
  Progress progress = {};
  TONEMILL_RECORD(Pulse, revision, folder_stamp, stamp, look_revision, progress)
};

// Files.

struct Named {
  std::string name = {};
  TONEMILL_RECORD(Named, name)
};

struct Entry {
  std::string name = {};
  bool is_folder = false;
  bool is_image = false;
  TONEMILL_RECORD(Entry, name, is_folder, is_image)
};

struct StripPicture {
  std::string path = {};
  std::string sequence = {};  ///< The pattern of the numbered files that it is one of, if any.
  std::optional<std::int64_t> frame = {};
  bool is_clip = false;
  TONEMILL_RECORD(StripPicture, path, sequence, frame, is_clip)
};

struct DroppedFile {
  std::string name = {};
  double size_bytes = 0;
  std::string start = {};  ///< Its first bytes, in hexadecimal.
  TONEMILL_RECORD(DroppedFile, name, size_bytes, start)
};

struct LocateRequest {
  std::vector<DroppedFile> files = {};
  std::string folder = {};
  TONEMILL_RECORD(LocateRequest, files, folder)
};

struct OpenRequest {
  Work work = {};
  Names paths = {};
  std::optional<std::string> game = {};
  std::optional<int> value_id = {};
  std::optional<std::string> layer = {};
  bool stays_in_folder = false;  ///< It is another picture of the film strip.
  TONEMILL_RECORD(OpenRequest, work, paths, game, value_id, layer, stays_in_folder)
};

struct Opened {
  Work work = {};
  Remarks remarks = {};
  bool needs_game = false;
  TONEMILL_RECORD(Opened, work, remarks, needs_game)
};

// Looks.

struct ChooseRequest {
  Work work = {};
  std::string name = {};  ///< A built-in look, or "default" for the file's own.
  bool drops_grade = false;
  TONEMILL_RECORD(ChooseRequest, work, name, drops_grade)
};

struct LightInfo {
  std::string name = {};
  double intensity = 1;
  Numbers colour = {};
  bool is_on = true;
  TONEMILL_RECORD(LightInfo, name, intensity, colour, is_on)
};

struct ChangeRequest {
  LookData look = {};
  std::optional<double> peak_nits = {};  ///< 0 for SDR.
  bool is_screenshot = false;
  std::optional<LightInfo> light = {};
  TONEMILL_RECORD(ChangeRequest, look, peak_nits, is_screenshot, light)
};

struct AddRequest {
  LookData look = {};
  std::string type = {};
  Values values = {};
  TONEMILL_RECORD(AddRequest, look, type, values)
};

struct Added {
  LookData look = {};
  std::string id = {};
  TONEMILL_RECORD(Added, look, id)
};

struct ParametersRequest {
  std::string type = {};
  Values values = {};
  TONEMILL_RECORD(ParametersRequest, type, values)
};

struct PointsRequest {
  std::string type = {};
  std::string name = {};
  Numbers points = {};
  TONEMILL_RECORD(PointsRequest, type, name, points)
};

// Pictures.

struct PictureFacts {
  std::string format = {};
  Pair size = {};
  std::string signal = {};
  bool is_tagged = false;
  bool is_in_nits = false;
  bool is_panorama = false;
  std::string layer = {};
  Names layers = {};
  std::vector<LightInfo> lights = {};
  std::string light_mix_layer = {};
  bool has_denoised = false;
  std::optional<std::int64_t> frame = {};
  double frames_per_second = 24;
  std::optional<double> clip_seconds = {};
  std::string stamp = {};
  TONEMILL_RECORD(PictureFacts, format, size, signal, is_tagged, is_in_nits, is_panorama, layer, layers,
                  lights, light_mix_layer, has_denoised, frame, frames_per_second, clip_seconds, stamp)
};

/// A part of a picture, as the page shows it.
struct ViewRequest {
  Shown shown = {};
  double scale = 1;
  bool is_draft = false;  ///< Resize the light and then run the look, which is quick.
  bool in_stops = false;  ///< False colour, of the light that the tone mapper gets.
  bool marks_clipping = false;
  double darker_stops = 0;                      ///< To see into an HDR picture's headroom.
  std::array<double, 4> region = {0, 0, 1, 1};  ///< Left, top, right and bottom, as shares.
  TONEMILL_RECORD(ViewRequest, shown, scale, is_draft, in_stops, marks_clipping, darker_stops, region)
};

struct ThumbnailRequest {
  Work work = {};
  std::string path = {};
  std::optional<std::string> look = {};  ///< To try instead of the one that the work started from.
  TONEMILL_RECORD(ThumbnailRequest, work, path, look)
};

struct ViewFacts {
  int left = 0;
  int top = 0;
  int width = 0;
  Pair scaled = {};
  Pair full = {};
  Remarks remarks = {};
  std::map<std::string, Pair> sliders = {};  ///< By `id.key`, where a file gives the range.
  Values inherited = {};                     ///< By `id.key`: what keys and days give at this frame and hour.
  std::map<std::string, std::string> fidelities = {};
  std::optional<double> peak_nits = {};  ///< Of an HDR picture.
  double headroom_stops = 0;
  bool is_metered = false;
  std::optional<double> clipped_share = {};
  TONEMILL_RECORD(ViewFacts, left, top, width, scaled, full, remarks, sliders, inherited, fidelities,
                  peak_nits, headroom_stops, is_metered, clipped_share)
};

struct PlaceRequest {
  Shown shown = {};
  Pair place = {};      ///< In shares of the picture.
  std::string id = {};  ///< For a pick: the stage whose input is wanted.
  TONEMILL_RECORD(PlaceRequest, shown, place, id)
};

struct ProbedStep {
  std::string id = {};
  Three value = {};
  std::string signal = {};
  TONEMILL_RECORD(ProbedStep, id, value, signal)
};

struct ToneCurve {
  Pair stops = {};
  std::vector<Numbers> channels = {};
  TONEMILL_RECORD(ToneCurve, stops, channels)
};

struct AdaptRequest {
  LookData look = {};
  std::string sequence = {};
  TONEMILL_RECORD(AdaptRequest, look, sequence)
};

// Writing.

struct SaveRequest {
  Work work = {};
  std::string path = {};
  bool is_for_the_hour = false;
  Names replaces = {};  ///< The files that the user has agreed to lose.
  TONEMILL_RECORD(SaveRequest, work, path, is_for_the_hour, replaces)
};

/// A LUT or a shader.
struct TableRequest {
  Shown shown = {};
  std::string path = {};
  std::optional<std::string> target = {};
  std::optional<int> size = {};
  std::optional<std::string> shaper = {};
  std::optional<double> paper_white_nits = {};
  std::optional<std::string> language = {};
  bool has_uniforms = false;
  bool skips_spatial = false;
  Names replaces = {};
  TONEMILL_RECORD(TableRequest, shown, path, target, size, shaper, paper_white_nits, language, has_uniforms,
                  skips_spatial, replaces)
};

struct Delivery {
  std::string name = {};  ///< With * for each picture's own name, or #### for its frame.
  std::optional<std::string> size = {};
  std::optional<int> quality = {};
  std::optional<std::string> space = {};
  std::optional<double> peak_nits = {};  ///< 0 for SDR. By default, as the look is.
  TONEMILL_RECORD(Delivery, name, size, quality, space, peak_nits)
};

struct ExportRequest {
  Work work = {};
  Names paths = {};
  std::optional<std::string> sequence = {};  ///< Instead of those, a pattern or a clip, rendered as a whole.
  std::string folder = {};
  std::vector<Delivery> deliveries = {};
  Names replaces = {};
  TONEMILL_RECORD(ExportRequest, work, paths, sequence, folder, deliveries, replaces)
};

struct Written {
  Names in_the_way = {};  ///< If there are any, nothing was written.
  Remarks remarks = {};
  TONEMILL_RECORD(Written, in_the_way, remarks)
};

}  // namespace tonemill::page
