// One table from all inputs: their shared header, then rows or blocks of rows.
#pragma once

#include "table/block.h"

struct table_options {
	// The column that a bare list supplies, or NULL where a list makes no sense.
	const char *list_column;
	// Every input is a bare list.
	bool no_header;
};

struct table_reader;

// Reads up to the header. `source` must outlive the reader.
struct error *table_reader_create(struct line_source *source, const struct table_options *options,
				  struct table_reader **reader);
// The same, with a source of its own. `paths` is as for line_source_create().
struct error *table_reader_open(const char *const *paths, const struct table_options *options,
				struct table_reader **reader);
void table_reader_destroy(struct table_reader *reader);
DEFINE_AUTO(table_reader)

struct table_header *table_reader_header(struct table_reader *reader);

// Calls `visit` for each row, on this thread. An error gains the file and line.
struct error *table_reader_each(struct table_reader *reader, table_visit_fn *visit, void *context);

// For work in parallel: blocks are taken one at a time, and settled in that same order. Settling
// counts the block's lines, and adds the file and line to `outcome`.
struct error *table_reader_take(struct table_reader *reader, struct table_block *block,
				bool *taken);
struct error *table_reader_settle(struct table_reader *reader, const struct table_block *block,
				  struct error *outcome);
void table_reader_interrupt(struct table_reader *reader);
