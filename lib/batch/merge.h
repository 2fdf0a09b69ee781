// One result from the reports of a plan, written to standard output in time linear in their size.
#pragma once

#include "table/reader.h"

struct merge_options {
	const char *batch;
	// Holds JOB.failed, with the messages of each job that failed. May be NULL.
	const char *work;
	warning_fn *warn;
};

// Every finished report's functions, under a first column `capture`.
struct error *merge_functions(const struct merge_options *options, struct table_reader *plan);
// The stacks of the reports whose first event is that of the first.
struct error *merge_stacks(const struct merge_options *options, struct table_reader *plan);
// A row for each capture, which says whether it can be trusted. Warns of those that failed.
struct error *merge_captures(const struct merge_options *options, struct table_reader *plan,
			     bool *any_failed);
