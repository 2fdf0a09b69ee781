// A unit's line table. libdw's own merges all sequences by address, so that the rows of functions
// which the linker discarded, and moved to address 0, fall among those of a program's real code.
#pragma once

#include "base/sort.h"
#include "source/header.h"

// An all-zero table is empty.
struct line_table {
	// By address within each sequence. A value is a file's number above a line's.
	struct sort_item *rows;
	size_t row_count, row_capacity;
	// Each one's first row, and then the row count.
	size_t *sequences;
	size_t sequence_count, sequence_capacity;
	struct range_map sequence_at;
};

// Runs the header's program.
struct error *line_table_init(struct line_table *table, const struct line_header *header,
			      const struct debug_file *file);
void line_table_deinit(struct line_table *table);

bool line_table_find(const struct line_table *table, uint64_t address, uint32_t *file,
		     uint32_t *line);
