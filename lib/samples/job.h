// The three tables that captures become. Each writes to standard output, goes on to the next
// capture after a damaged one, and returns the last error after warning of the others.
#pragma once

#include "samples/session.h"

struct samples_job {
	const char *const *paths; // ends in NULL
	struct selection selection;
	// Where stacks find call frame information. NULL is the directory that each capture is in.
	const char *archive;
	// A tally also has an early row without samples for each object.
	bool announces;
	warning_fn *warn;
};

// A row for each sample.
struct error *samples_write_rows(const struct samples_job *job);
// A row for each distinct event, comm and place of each capture.
struct error *samples_write_tally(const struct samples_job *job);
// A call tree for each capture.
struct error *samples_write_stacks(const struct samples_job *job);

// What the three share.
struct error *samples_run(const struct samples_job *job, const struct sample_sink *sink);
