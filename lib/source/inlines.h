// The inlined calls of a unit, as a forest that is entered at the leaves.
#pragma once

#include "source/file.h"

struct inlined_call {
	const char *function; // NULL if unknown
	uint32_t caller; // an earlier call, or RANGE_ABSENT in the function that has the symbol
	uint32_t file, line;
};

// An all-zero table is empty.
struct inline_table {
	struct inlined_call *calls;
	size_t count, capacity;
	struct range_map innermost_at;
};

struct error *inline_table_init(struct inline_table *table, const struct debug_file *file,
				const struct debug_reader *reader, Dwarf_Die *unit);
void inline_table_deinit(struct inline_table *table);
