#include "jobs/render.h"

#include "jobs/clip/clips_of_job.h"
#include "jobs/sequence/render_batch.h"
#include "jobs/watch.h"

namespace tonemill {

Report render(const RenderJob& job, const Listener& listener) {
  return render(job, InputFiles(Session(job.options.session), job.options.batch.look_copies), listener);
}

Report render(const RenderJob& job, const InputFiles& files, const Listener& listener) {
  if (job.sources.empty()) wrong_call("there is nothing to render");
  if (job.output.empty()) wrong_option({"output"}, "the name is empty");
  Reporter reporter(listener);
  files.session().run([&] {
    if (job.options.batch.watch) return watch_folders(job, files, reporter);
    const RenderJob pictures = render_clips(job, files, reporter);
    if (pictures.sources.empty()) return;
    if (!is_one_picture(pictures)) return render_batch(pictures, files, reporter);
    const OutputFiles outputs(files, job.options.output.overwrite);
    reporter.file(
        render_picture({with_wildcards_expanded(job.sources), job.options, files}, {job.output}, outputs));
  });
  return reporter.report();
}

}  // namespace tonemill
