// Gives each inlined function a row, so that one row, or one node of a call tree, becomes a chain.
#pragma once

#include "resolve/binding.h"
#include "stacks/frame_map.h"
#include "table/filter.h"

enum { EXPANDED_COLUMN_COUNT = 12 };

// Start one as all zero.
struct expansion {
	// These are written anew, where the input has them.
	size_t samples, period, frame, parent;
	// What an earlier run wrote; the last three are `source`, `line` and `inlined`.
	size_t earlier[EXPANDED_COLUMN_COUNT];

	struct frame_map innermost; // by a node's old number, the new number of its chain's last
	uint32_t latest_number;
};

void expansion_deinit(struct expansion *expansion);

// Adds the names of all columns that the rows get to `writes`.
struct error *expansion_bind(struct expansion *expansion, struct table_header *header,
			     struct table_plan *plan, struct buffer *writes);
// `frames` are outermost first, and at least one.
struct error *expansion_write(struct expansion *expansion, const struct table_row *row,
			      const struct answer *answer, const struct source_frame *frames,
			      size_t count, struct table_writer *writer);

// A row that an earlier run has expanded is kept as it is.
bool expansion_is_done(const struct expansion *expansion, const struct table_row *row);
struct error *expansion_keep(struct expansion *expansion, const struct table_row *row,
			     struct table_writer *writer);
