// The view for people: one function at a time, with shares, jump arrows and only the hot stretches.
#pragma once

#include "annotate/line.h"
#include "base/buffer.h"
#include "table/header.h"

struct pretty_style {
	bool has_colour;
	// How many instructions are shown on each side of one that has samples.
	uint64_t context;
};

// The lines of one function. Starts as all zero.
struct pretty_page {
	struct pretty_line *lines;
	size_t count, capacity;
	struct buffer text;
	uint64_t samples, period;
};

void pretty_page_deinit(struct pretty_page *page);
// `input` describes the heading's row.
void pretty_begin(struct pretty_page *page, const struct heading *heading,
		  const struct table_header *input);
struct error *pretty_add(struct pretty_page *page, const struct line *line);
struct error *pretty_end(struct pretty_page *page, const struct pretty_style *style,
			 struct buffer *out);
