// Splits a block of lines into rows. Blocks are independent, so each thread can have its own.
#pragma once

#include "table/lines.h"
#include "table/row.h"

struct table_block {
	struct line_block lines;
	bool is_bare_list;
	// Counted from the block's start, up to and including the latest row.
	uint64_t lines_read;

	struct table_row row;
	const char *next_line;
	bool has_escapes, has_quotes, is_plain;
	// Separators not yet used in the 64 bytes at `window`.
	const char *window;
	uint64_t separators;
	struct buffer escaped_line, unescaped;
};

void table_block_deinit(struct table_block *block);
// Call once the block is filled, before its first row. Reading starts at `next_line`.
struct error *table_block_begin(struct table_block *block, const struct table_header *header);
// The next row, or NULL. It lasts until the next call. An error concerns line `lines_read`.
struct error *table_block_next(struct table_block *block, const struct table_row **row);
