// Lists the symbols of files as one table.
#pragma once

#include "object/object.h"

struct extract_options {
	struct symbol_request request;
	// Where separate debug files are; NULL not to look for any.
	const char *debug_root;

	bool only_functions, only_undefined, only_external;
	// Also undefined symbols, and the labels that nm hides.
	bool all;
	// No labels and no padding symbols, from any source.
	bool no_special;
	bool infer_sizes;
	bool table_order;
	// What lookups need: PLT entries, no versions, and a row for each section.
	bool for_resolve;
};

// Writes to standard output. `paths` ends in NULL. A file that fails is reported through `warn` and
// the others are still listed; with only one file, its error is returned.
struct error *extract(const char *const *paths, const struct extract_options *options,
		      warning_fn *warn);
