#include "corona_command.h"

#include <algorithm>
#include <set>

#include "jobs/picture.h"
#include "jobs/render.h"
#include "jobs/sequence/clips.h"
#include "products/corona/raw_render.h"
#include "progress.h"
#include "terminal.h"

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
      --overwrite                Replace files that Tonemill did not write, or that have been changed since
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
      job.options.look.import.corona.push_back(value());
    } else if (name == "-e" || name == "--element") {
      job.options.input.element.push_back(value());
    } else if (name == "-w" || name == "--weight") {
      weights.push_back(value());
    } else if (name == "--lut-dir") {
      job.options.look.import.lut_dir.push_back(value());
    } else if (const std::map<std::string, bool*> flags{
                   {"-b", &batch},
                   {"--batch", &batch},
                   {"-h", &help},
                   {"--help", &help},
                   {"--list-properties", &lists},
                   {"--overwrite", &job.options.output.overwrite},
                   {"--skip-missing", &job.options.look.import.skip_missing}};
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

std::vector<RenderJob> jobs_of(CoronaArguments arguments) {
  const Names& files = arguments.files;
  if (files.size() < 2 || (arguments.batch && files.size() % 2 != 0)) {
    wrong_call("give {}; see tonemill corona --help",
               arguments.batch ? "pairs of an input and an output" : "an input and an output");
  }
  RenderJob& job = arguments.job;
  job.options.look.import.as_corona = true;
  if (job.options.input.element.empty()) job.options.input.element = {"*"};
  if (!arguments.batch) {
    Names& weights = job.options.input.weight;
    for (std::size_t i = 0; i + 1 < files.size(); ++i) {
      append(job.sources, with_wildcards_expanded({files[i]}));
      weights.resize(job.sources.size(), arguments.weight_before_file[i]);
    }
    if (arguments.weights.size() == job.sources.size()) weights = arguments.weights;
    job.output = files.back();
    return {job};
  }
  std::vector<RenderJob> jobs;
  std::set<Path> outputs;
  for (std::size_t i = 0; i < files.size(); i += 2) {
    job.sources = {files[i]};
    job.output = files[i + 1];
    if (!outputs.insert(settled(job.output)).second)
      wrong_call("two inputs would both be written to {}", files[i + 1]);
    jobs.push_back(job);
  }
  return jobs;
}

void run(const RenderJob& job, const InputFiles& files, const OutputFiles& outputs) {
  const std::string extension = lower_case(job.output.extension().string());
  if (extension == ".cxr") {
    say_all(write_raw_render(job.sources, job.options.input.weight, job.options.look.import, job.output,
                             files, outputs));
    return;
  }
  // With the output forgotten, the last of a glob's renders stands in its place.
  const Naming naming = extension == ".exr" ? Naming::guarded : Naming::typed_picture;
  Progress(false).listener().on_file(
      render_picture({job.sources, job.options, files}, {job.output, naming}, outputs));
}

}  // namespace

bool run_corona_command(const Names& arguments) {
  const CoronaArguments parsed(arguments);
  if (parsed.help || parsed.lists) {
    print(parsed.help ? std::string(corona_usage) : conf_defaults().text());
    return true;
  }
  const std::vector<RenderJob> jobs = jobs_of(parsed);
  const InputFiles files;  // No job may replace another's input.
  for (const RenderJob& job : jobs) {
    for (const std::string& source : job.sources) files.admit(source);
  }
  const OutputFiles outputs(files, parsed.job.options.output.overwrite);
  bool all_done = true;
  for (const RenderJob& job : jobs) {
    try {
      run(job, files.branch(), outputs);
    } catch (const Error& error) {
      if (error.kind() == Error::Kind::wrong_call) throw;
      say(worded(error.message()));
      all_done = false;
    }
  }
  return all_done;
}

}  // namespace tonemill
