// perf.data, through all three tables.
#include "samples/job.h"
#include "target.h"

static void ignore_warning(const char *format, ...)
{
	(void)format;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	const char *const paths[] = { fuzz_file(data, size), NULL };
	const struct samples_job job = { .paths = paths, .warn = ignore_warning };
	struct error *rows = samples_write_rows(&job);
	struct error *stacks = samples_write_stacks(&job);
	// Stacks read all that rows do, so they cannot miss damage that rows meet.
	if (rows && !stacks)
		abort();
	error_destroy(rows);
	error_destroy(stacks);
	error_destroy(samples_write_tally(&job));
	return 0;
}
