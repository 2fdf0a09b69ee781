// The row filter that reads strings back from their offsets.
#pragma once

#include "fold/columns.h"
#include "table/filter.h"

// Set the first three members; the rest starts as zero.
struct unfolder {
	const struct fold_columns *columns;
	struct span blob;
	const char *blob_name;

	size_t *positions; // of the offsets
	struct buffer written_names;
};

void unfolder_deinit(struct unfolder *unfolder);
struct table_filter unfolder_filter(struct unfolder *unfolder);
