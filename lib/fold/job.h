// Reads a table, merges the tails of its strings, and writes what was asked for.
#pragma once

#include "fold/columns.h"
#include "table/reader.h"

enum fold_output { FOLD_ROWS, FOLD_STATS, FOLD_C };

struct fold_job {
	struct fold_columns columns;
	enum fold_output output; // on standard output
	const char *blob_path; // or NULL
	const char *prefix; // of the names in C
	warning_fn *warn;
};

// Writes nothing unless all of the input is good.
struct error *fold_job_run(const struct fold_job *job, struct table_reader *reader);
