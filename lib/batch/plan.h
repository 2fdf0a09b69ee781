// A batch's plan: the table `capture job stamp problem`, with a row for each archive.
#pragma once

#include "base/span.h"
#include "report/folder.h"

struct plan_options {
	const char *batch;
	// Where the jobs still to be done are described: `todo` lists their names, and JOB.job
	// holds a line with the stamp, then the archive's path and a NUL.
	const char *work;
	const char *settings;
	char terminator;
	warning_fn *warn;
};

// Writes the plan to standard output.
struct error *plan_write(const struct plan_options *options, const char *const *operands);

// The report of that job.
struct error *plan_report_init(struct report_folder *report, const char *batch, struct span job);
