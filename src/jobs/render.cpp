#include "jobs/render.h"

#include "jobs/sequence/render_batch.h"

namespace tonemill {

Report render(const RenderJob& job, const Listener& listener) {
  if (job.sources.empty()) wrong_call("there is nothing to render");
  if (job.output.empty()) wrong_option({"output"}, "the name is empty");
  const InputFiles files(Session(job.options.session), job.options.batch.look_copies);
  Reporter reporter(listener);
  files.session().run([&] {
    if (!is_one_picture(job)) return render_batch(job, files, reporter);
    const OutputFiles outputs(files, job.options.output.overwrite);
    reporter.file(
        render_picture({with_wildcards_expanded(job.sources), job.options, files}, {job.output}, outputs));
  });
  return reporter.report();
}

}  // namespace tonemill
