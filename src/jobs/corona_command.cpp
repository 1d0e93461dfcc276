#include "jobs/corona_command.h"

#include <algorithm>

#include "jobs/corona_picture.h"
#include "jobs/corona_settings.h"
#include "jobs/render.h"

namespace tonemill {
namespace {

constexpr std::string_view corona_usage = R"(Usage: tonemill corona [OPTIONS] INPUT... OUTPUT
       tonemill corona [OPTIONS] --batch INPUT OUTPUT [INPUT OUTPUT]...

Takes CoronaImageCmd's command line. Several inputs are merged by weight. OUTPUT is .png, .jpg, .tif, .exr or .cxr.

  -b, --batch                    The files are pairs of an input and its output
  -e, --element NAME             Which to write; by default *, a file for each
  -s, --set "Type name = value"  Change a property
  -c, --config FILE              Change those in a .conf; later ones win, and all win over the header
  -w, --weight NUMBER|%CHANNEL   Of the inputs that follow, or with one for each input, in their order
      --list-properties          With their defaults
      --lut-dir FOLDER           Where else to look for LUTs
      --skip-missing             Leave out unknown operators and LUTs that cannot be found
)";

/// The order of settings, weights and files matters here, which CLI11 does not keep across options.
struct CoronaArguments {
  explicit CoronaArguments(const Names& arguments) {
    for (auto next = arguments.begin(); next != arguments.end();) {
      std::string name = *next++;
      std::optional<std::string> attached;
      if (const std::size_t equals = name.find('='); name.starts_with("--") && equals != std::string::npos) {
        attached = name.substr(equals + 1);
        name.resize(equals);
      }
      take(name, [&] {
        if (!attached && next == arguments.end()) wrong_call("{} needs a value", name);
        return attached ? *attached : *next++;
      });
    }
  }

  void take(const std::string& name, const std::function<std::string()>& value) {
    if (name == "-s" || name == "--set" || name == "-c" || name == "--config") {
      job.look.import.corona.push_back(value());
    } else if (name == "-e" || name == "--element") {
      job.elements.push_back(value());
    } else if (name == "-w" || name == "--weight") {
      weights.push_back(value());
    } else if (name == "--lut-dir") {
      job.look.import.lut_folders.push_back(value());
    } else if (const std::map<std::string, bool*> flags{{"-b", &batch},
                                                        {"--batch", &batch},
                                                        {"-h", &help},
                                                        {"--help", &help},
                                                        {"--list-properties", &lists},
                                                        {"--skip-missing", &job.look.import.skip_missing}};
               flags.contains(name)) {
      *flags.at(name) = true;
    } else if (name.starts_with('-')) {
      wrong_call(
          "unknown option '{}'; {}", name,
          suggest(name, {"--batch", "--element", "--set", "--config", "--weight", "--list-properties"}));
    } else {
      files.push_back(name);
      weight_before_file.push_back(weights.empty() ? "" : weights.back());
    }
  }

  RenderJob job;
  Names files;
  Names weights;
  Names weight_before_file;
  bool batch = false;
  bool help = false;
  bool lists = false;
};

/// Every channel, still raw, under a header that holds the changed settings.
Names write_cxr(const RenderJob& job) {
  const ImageFile first = open_image(job.inputs[0]);
  for (const std::string& input : job.inputs) open_image(input);  // For its checks.
  const CoronaSettings settings = CoronaSettings::gather(&first, {}, job.look.import);
  protect_inputs(job.output, job.inputs);
  protect_inputs(job.output, settings.files);
  ExportedConf changed;
  if (!job.look.import.corona.empty())
    changed = export_corona(import_corona(settings.conf, settings.search).look, settings.conf);
  AtomicFile file(job.output);
  write_merged_exr(file, job.inputs, render_weights(job.inputs, job.weights), changed.conf.attributes());
  file.commit();
  return changed.notes;
}

std::vector<RenderJob> jobs_of(CoronaArguments arguments) {
  const Names& files = arguments.files;
  if (files.size() < 2 || (arguments.batch && files.size() % 2 != 0)) {
    wrong_call("give {}; see tonemill corona --help",
               arguments.batch ? "pairs of an input and an output" : "an input and an output");
  }
  RenderJob& job = arguments.job;
  job.look.import.as_corona = true;
  if (job.elements.empty()) job.elements = {"*"};
  if (!arguments.batch) {
    job.inputs = {files.begin(), files.end() - 1};
    job.output = files.back();
    arguments.weight_before_file.pop_back();
    job.weights =
        arguments.weights.size() == job.inputs.size() ? arguments.weights : arguments.weight_before_file;
    return {job};
  }
  std::vector<RenderJob> jobs;
  for (std::size_t i = 0; i < files.size(); i += 2) job.other_inputs.push_back(files[i]);
  for (std::size_t i = 0; i < files.size(); i += 2) {
    job.inputs = {files[i]};
    job.output = absolute(Path(files[i + 1])).lexically_normal();
    if (std::ranges::count(jobs, job.output, &RenderJob::output) > 0)
      wrong_call("two inputs would both be written to {}", files[i + 1]);
    jobs.push_back(job);
  }
  return jobs;
}

}  // namespace

bool run_corona_command(const Names& arguments, const Console& console) {
  const CoronaArguments parsed(arguments);
  if (parsed.help || parsed.lists) {
    console.print(parsed.help ? std::string(corona_usage) : conf_defaults().text());
    return true;
  }
  bool all_done = true;
  for (const RenderJob& job : jobs_of(parsed)) {
    try {
      protect_inputs(job.output, job.other_inputs);
      std::ranges::for_each(
          lower_case(job.output.extension().string()) == ".cxr" ? write_cxr(job) : render(job), console.say);
    } catch (const Error& error) {
      if (error.kind() == Error::Kind::wrong_call) throw;
      console.say(error.what());
      all_done = false;
    }
  }
  return all_done;
}

}  // namespace tonemill
