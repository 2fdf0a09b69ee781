// What a row weighs, and what its function is called.
#pragma once

#include "table/row.h"

struct counts {
	uint64_t samples, period;
};

struct count_columns {
	size_t samples, period;
	warning_fn *warn; // optional; NULL once it has been used
};

struct error *count_columns_bind(struct count_columns *columns, struct table_header *header);
// Without the column `samples` a row is one sample. Without a period each sample weighs 1.
struct error *counts_read(struct count_columns *columns, const struct table_row *row,
			  struct counts *counts);
struct error *counts_add(struct counts *sum, struct counts more);

static inline bool counts_are_zero(struct counts counts)
{
	return !counts.samples && !counts.period;
}

struct label_columns {
	size_t demangled, name, object;
};

// At least one of the three must be there.
struct error *label_columns_bind(struct label_columns *columns, struct table_header *header);
// `demangled`, else `name`; empty if neither is known.
struct span label_name(const struct label_columns *columns, const struct table_row *row);
// The name, else the object's last component in brackets, which are put in `scratch`.
struct span label_read(const struct label_columns *columns, const struct table_row *row,
		       struct buffer *scratch);
