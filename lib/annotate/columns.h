// The table of instructions: the input's columns, with ours in their place or after them.
#pragma once

#include "annotate/line.h"
#include "base/buffer.h"
#include "table/header.h"

// An all-zero layout is empty.
struct columns {
	// What each column of the input becomes, and then each that is appended.
	uint8_t *fields;
	size_t count;
	struct buffer header_line;
};

// `input` may have no columns. Without `has_counts`, its samples and period are left out.
struct error *columns_init(struct columns *columns, const struct table_header *input,
			   bool has_counts, bool has_lines);
void columns_deinit(struct columns *columns);

// One function's rows, with all that they share put together once. Starts as all zero.
struct row_template {
	struct template_step *steps;
	size_t count, capacity;
	struct buffer shared;
	uint64_t start;
	bool is_named;
};

void row_template_deinit(struct row_template *template);
struct error *row_template_set(struct row_template *template, const struct columns *columns,
			       const struct heading *heading);
void row_template_put(const struct row_template *template, const struct line *line,
		      struct buffer *out);
