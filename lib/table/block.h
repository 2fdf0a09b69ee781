// Splits a block of lines into rows. Blocks are independent, so each thread can have its own.
#pragma once

#include "table/index.h"
#include "table/lines.h"
#include "table/row.h"

struct table_block {
	struct line_block lines;
	bool is_bare_list;
	// Counted from the block's start, up to and including the latest row.
	uint64_t lines_read;

	struct table_row row;
	const char *next_line;
	struct field_index index;
	const char **next_field; // in the index
	// In the lines that are indexed.
	size_t fewest_fields;
	bool has_escapes, has_quotes;
	struct buffer escaped_line, unescaped;
};

void table_block_deinit(struct table_block *block);
// Call once the block is filled, before its first row. Reading starts at `next_line`.
struct error *table_block_begin(struct table_block *block, const struct table_header *header);
// The next row, or NULL. It lasts until the next call. An error concerns line `lines_read`.
struct error *table_block_next(struct table_block *block, const struct table_row **row);

typedef struct error *table_visit_fn(void *context, const struct table_row *row);

// Both steps, for every row. Inline, so that `visit` can be too.
static inline struct error *table_block_each(struct table_block *block,
					     const struct table_header *header,
					     table_visit_fn *visit, void *context)
{
	TRY(table_block_begin(block, header));
	for (;;) {
		const struct table_row *row;
		TRY(table_block_next(block, &row));
		if (!row)
			return NULL;
		TRY(visit(context, row));
	}
}
