// What every row filter shares: rows are mapped on several threads, in constant memory, and come
// out in their order as soon as the input runs dry.
#pragma once

#include "table/reader.h"
#include "table/writer.h"

// What a filter answers to the header.
struct table_plan {
	// The columns it writes, with a tab between them.
	const char *writes;
	// Its rows depend on those before them.
	bool single_threaded;
};

struct table_filter {
	// Shared by all threads.
	void *context;
	// Each thread has this much state, zeroed at first, which the callbacks get as `worker`.
	size_t worker_size;

	// Looks up the columns that `map` reads. Not called for an input without any line.
	struct error *(*bind)(void *context, struct table_header *header, struct table_plan *plan);
	// Optional. Sees each row first, for work that is cheaper in batches. It either writes the
	// row, or leaves it for `map` to get with the block's others.
	struct error *(*map_quickly)(void *context, void *worker, const struct table_row *row,
				     struct table_writer *writer, bool *is_done);
	// Writes any number of rows for this one. An error gains the file and line.
	struct error *(*map)(void *context, void *worker, const struct table_row *row,
			     struct table_writer *writer);
	// Optional. Runs once for each worker, after all threads have ended.
	void (*release)(void *context, void *worker);
};

// Writes to standard output. Whole rows before an error are written.
struct error *table_filter_run(const struct table_filter *filter, struct table_reader *reader);
