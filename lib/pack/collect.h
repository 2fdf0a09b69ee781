// Gathers the files that name and disassemble the objects in rows of perf-samples. They are found
// and checked by the resolver itself, so a pack gives the names that its recording machine would.
#pragma once

#include "resolve/catalog.h"
#include "table/reader.h"

struct collect_options {
	const char *directory; // made if need be
	struct catalog_options sources;
	bool symbols_only;
	warning_fn *warn; // told of each object that could not be packed
};

// Finding none of the objects is an error.
struct error *collect(struct table_reader *rows, const struct collect_options *options);
