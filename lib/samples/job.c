#include "samples/job.h"

struct error *samples_run(const struct samples_job *job, const struct sample_sink *sink)
{
	struct error *latest = NULL;
	for (const char *const *path = job->paths; *path; path++) {
		struct error *err = session_run(*path, &job->selection, sink, job->warn);
		if (err && latest)
			job->warn("%s", error_message(latest));
		latest = error_first(err, latest);
	}
	return latest;
}
