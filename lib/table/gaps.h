// Rows that are put off, and the places in the output where they belong. An all-zero set is empty.
#pragma once

#include "table/block.h"

struct row_gaps {
	struct row_gap *items;
	size_t count, capacity;
	struct buffer lines, around, unescaped;
	const char **starts;
};

void row_gaps_deinit(struct row_gaps *gaps);
// Keeps the block's latest row, whose place is at the present end of `out`.
struct error *row_gaps_leave(struct row_gaps *gaps, const struct table_block *block,
			     const struct buffer *out);
// Writes `out` again, with what `visit` adds to it for each kept row in its place. After an error
// `out` ends at that row, and the block's count of lines is that row's.
struct error *row_gaps_fill(struct row_gaps *gaps, struct table_block *block, struct buffer *out,
			    table_visit_fn *visit, void *context);
