#include "protocol/writing.h"

#include <set>

#include "core/process.h"
#include "formats/video/writer.h"
#include "jobs/export/bake.h"
#include "jobs/export/look_files.h"
#include "jobs/export/shader.h"
#include "jobs/output_names.h"
#include "jobs/render.h"
#include "jobs/sequence/clips.h"
#include "protocol/look_data.h"
#include "protocol/opening.h"
#include "protocol/panels.h"
#include "protocol/wording.h"

namespace tonemill::page {
namespace {

Names in_the_way_of(const std::vector<Path>& outputs, const Names& agreed, const Reach& reach) {
  const std::set<std::string> may_go(agreed.begin(), agreed.end());
  Names there;
  for (const Path& output : outputs) {
    reach.check(output);
    if (exists(output)) there.push_back(output.string());
  }
  return std::ranges::all_of(there, [&](const std::string& path) { return may_go.contains(path); }) ? Names()
                                                                                                    : there;
}

Written told(const Path& output, const Notes& notes) {
  Written written{.remarks = {{"Wrote " + output.string()}}};
  append(written.remarks, remarks_of(notes));
  return written;
}

/// One source, and the files that are made from one reading of it.
struct Order {
  std::string source;
  std::optional<double> at_seconds;
  bool is_sdr;
  std::vector<FurtherOutput> outputs;
};

class Export {
 public:
  explicit Export(const ExportRequest& request) : request_(request) {
    if (request.deliveries.empty()) wrong_call("there is no file to export");
    for (const Delivery& delivery : request.deliveries) {
      const Path name = resolved_against(request.folder, delivery.name);
      if (video_format_of(name) == nullptr) output_format_of(name);  // For its refusal.
      request.sequence ? add_whole(delivery, name) : add_each(delivery, name);
    }
    std::set<Path> taken;
    for (const std::string& path : request.paths) taken.insert(settled(path));
    for (const Path& file : files) {
      if (!taken.insert(settled(file)).second)
        fail("{} is one of the pictures, or would be written twice; choose another folder or name",
             file.string());
    }
  }

  std::vector<Order> orders;
  std::vector<Path> files;

 private:
  void add_order(const std::string& source, const Delivery& delivery, const Path& name,
                 std::optional<double> at_seconds) {
    const bool is_sdr = delivery.peak_nits == 0.0;
    const FurtherOutput output{name.string(),
                               {.size = delivery.size,
                                .overwrite = true,
                                .quality = delivery.quality,
                                .output_space = delivery.space},
                               is_sdr ? std::nullopt : delivery.peak_nits};
    const auto shared = std::ranges::find_if(
        orders, [&](const Order& order) { return order.source == source && order.is_sdr == is_sdr; });
    if (shared != orders.end() && !request_.sequence) return shared->outputs.push_back(output);
    orders.push_back({source, at_seconds, is_sdr, {output}});
  }

  void add_each(const Delivery& delivery, const Path& name) {
    if (video_format_of(name) != nullptr || has_frame_field(name))
      fail("{} is for a whole sequence or clip", delivery.name);
    const std::vector<Path> inputs(request_.paths.begin(), request_.paths.end());
    std::map<Path, int> namesakes;
    for (const Path& input : inputs) ++namesakes[case_folded(input.stem())];
    for (const Path& input : inputs) {
      const Path own = namesakes[case_folded(input.stem())] > 1 ? input.filename() : input.stem();
      files.push_back(has_star(name) ? with_star_as(name, own.string()) : name);
      const bool is_shown = input == request_.work.path;
      add_order(input.string(), delivery, files.back(),
                has_image_extension(input)
                    ? std::nullopt
                    : std::optional(is_shown ? request_.work.at_seconds.value_or(0) : 0));
    }
  }

  void add_whole(const Delivery& delivery, Path name) {
    const std::string& source = *request_.sequence;
    const std::optional<FramePattern> frames =
        has_image_extension(source) ? FramePattern::typed(source) : std::nullopt;
    std::string stem = frames ? frames->before : Path(source).stem().string();
    stem.erase(stem.find_last_not_of("._- ") + 1);
    if (stem.empty()) stem = "frames";
    const bool is_video = video_format_of(name) != nullptr;
    if (has_star(name)) name = with_star_as(name, stem);
    if (!is_video && !has_frame_field(name)) name.replace_extension(".####" + name.extension().string());
    add_order(source, delivery, name, {});
    if (is_video) return files.push_back(name);

    const FramePattern pattern = FramePattern::typed(name).value();
    if (frames) {
      const std::vector<Clip> clips = Listing::of({source}).clips(Numbered::always);
      for (const Clip::File& file : clips.at(0).files)
        files.push_back(pattern.path_of(file.number.value_or(0)));
      return;
    }
    std::error_code missing;
    for (const Path& there : names_in(pattern.folder, missing)) {
      if (pattern.number_in(pattern.folder / there)) files.push_back(pattern.folder / there);
    }
  }

  const ExportRequest& request_;
};

RenderJob job_of(const Order& order, Look look) {
  if (order.is_sdr && look.display_peak_nits()) look.aim_at_sdr();
  const FurtherOutput& first = order.outputs[0];
  RenderJob job{{order.source},
                first.name,
                {.input = {.at = order.at_seconds},
                 .look = {.given = given(look), .peak_nits = first.peak_nits},
                 .output = first.options}};
  job.options.further_outputs.assign(order.outputs.begin() + 1, order.outputs.end());
  return job;
}

/// It goes on past a picture that fails.
Remarks run_orders(const std::vector<Order>& orders, const ExportRequest& request, const Workspace& workspace,
                   const Session& session, const Listener& listener) {
  constexpr std::size_t most_remarks = 20;
  Remarks remarks;
  std::vector<Path> written;
  for (const Order& order : orders) {
    if (listener.is_interrupted()) break;
    try {
      const InputFiles files(session);
      const Look look = Opener(workspace, files, request.work)
                            .look_for(request.sequence ? request.work.path : order.source);
      const Report report = render(job_of(order, look), files, listener);
      for (const FileReport& file : report.files) {
        append(written, file.written.empty() && file.status == FileReport::Status::encoded
                            ? std::vector{file.output}
                            : file.written);
        if (file.failure) remarks.push_back({remark_of(*file.failure).text, {}, true});
      }
      for (const Gap& gap : report.gaps) remarks.push_back({describe_gap(gap), {}, true});
    } catch (const Error&) {
      if (!listener.is_interrupted()) remarks.push_back(remark_on_failure());
    }
  }
  const std::set<Path> distinct(written.begin(), written.end());
  const std::size_t failures = remarks.size();
  remarks.resize(std::min(failures, most_remarks));
  std::string outcome =
      distinct.size() == 1 ? "Wrote " + written[0].string() : fmt::format("Wrote {} files", distinct.size());
  if (distinct.size() > 1) outcome += " in " + written[0].parent_path().string();
  if (listener.is_interrupted()) outcome = "Cancelled. Whatever was finished has been kept.";
  if (failures > 0) outcome += fmt::format(". {} could not be done:", failures);
  remarks.insert(remarks.begin(), {outcome});
  return remarks;
}

}  // namespace

Written save_look(const SaveRequest& request, const Workspace& workspace, const InputFiles& files) {
  const Work& work = request.work;
  const Path path = request.path;
  if (const Names there = in_the_way_of({path}, request.replaces, workspace.reach()); !there.empty())
    return {there};
  if (!work.path.empty()) files.admit(work.path);
  const std::string extension = lower_case(path.extension().string());
  const Look look = workspace.with_uploads_kept(look_from(work.look), path.parent_path());
  ExportJob job{.look = {.given = given(look)}, .output = path, .overwrite = true};
  if (request.is_for_the_hour) job.look.import.hour = look.hour();

  // Another program's file keeps all that is not ours: that of the one that was opened, or else its own.
  const Product* origin =
      work.origin.empty() || !exists(Path(work.origin)) ? nullptr : product_of_settings(work.origin, files);
  if (origin != nullptr && std::ranges::count(origin->export_extensions, extension) > 0)
    job.base = work.origin;
  if (extension != ".toml" && exists(path) && (!job.base || extension == ".conf")) job.base = path.string();
  if (!job.base && extension != ".toml" && extension != ".conf")
    fail("open the game's draw parameters first, since a mod is written into a copy of them");
  return told(path, export_look(job, files));
}

Written write_table(const TableRequest& request, const Sitting& sitting, const InputFiles& files) {
  const Path path = request.path;
  const Reach& reach = files.session().reach();
  files.admit(request.shown.path);
  const LookOptions look{.given = given(sitting.look)};
  const PointwiseOptions pointwise = pointwise_for(sitting, files);
  if (request.target) {
    const BakeJob job{look, *request.target,          path,      request.size, request.shaper,
                      {},   request.paper_white_nits, pointwise, true};
    if (const Names there = in_the_way_of(files_of_bake(job), request.replaces, reach); !there.empty())
      return {there};
    return told(path, bake(job, files));
  }
  ShaderJob job{look, request.language.value_or(""), path, request.has_uniforms, pointwise, true};
  job.pointwise.skip_spatial = request.skips_spatial;
  std::vector<Path> outputs{path};
  for (const SideFile& file : print_shader(job, files).side_files)
    outputs.push_back(path.parent_path() / file.name);
  if (const Names there = in_the_way_of(outputs, request.replaces, reach); !there.empty()) return {there};
  return told(path, write_shader(job, files));
}

Written export_pictures(const ExportRequest& request, const Workspace& workspace, const Session& session,
                        Task& task) {
  if (request.sequence) workspace.reach().check(Path(*request.sequence).parent_path());
  workspace.reach().check(request.folder);
  const Export planned(request);
  if (const Names there = in_the_way_of(planned.files, request.replaces, workspace.reach()); !there.empty())
    return {there};
  task.start("Exporting", static_cast<int>(planned.orders.size()),
             [orders = planned.orders, request, &workspace, session](const Listener& listener) {
               return run_orders(orders, request, workspace, session, listener);
             });
  return {};
}

std::string command_for(const Shown& shown, const Workspace& workspace, const InputFiles& files) {
  const Look look = look_from(shown.look);
  if (look.input.flag("screenshot"))
    fail(
        "a command cannot spell out the game's own values; save the look, and give it to tonemill render as "
        "--look");
  const Path path = shown.path;
  const InputOptions input = with_settings_of_look({}, path, {.given = given(look)}, files);
  // The browser does not say where a dropped file lies, so the command is for that folder.
  Names words{"tonemill", "render",
              workspace.is_upload(path) ? "./" + path.filename().string() : path.string()};
  if (input.input_space) words.push_back("--input-space=" + *input.input_space);
  if (input.white_nits) words.push_back("--white-nits=" + to_text(*input.white_nits));
  if (input.crop) words.push_back("--crop=" + *input.crop);
  if (input.wrap) words.emplace_back("--wrap");
  append(words, look_as_options(look.for_picture(path).with_day_applied()));
  append(words,
         {"-o", "./" + path.stem().string() + (has_image_extension(path) ? "-graded.png" : "-graded.mp4")});
  return shell_words(words);
}

}  // namespace tonemill::page
