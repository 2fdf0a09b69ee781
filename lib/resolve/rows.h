// The row filter that names addresses.
#pragma once

#include "resolve/expand.h"
#include "resolve/resolver.h"
#include "table/filter.h"

// Set the first three members; the rest starts as zero.
struct resolve_rows {
	struct resolver *resolver;
	const char *address_column;
	uint64_t slide; // of bare addresses against the table

	// Rows have only an address, which is looked up in the one table as it stands.
	bool is_bare;
	struct binding bare_binding;
	struct place_columns place;
	struct expansion expansion;
	bool is_renumbered;
	struct buffer writes;
};

void resolve_rows_deinit(struct resolve_rows *rows);
struct table_filter resolve_rows_filter(struct resolve_rows *rows);
