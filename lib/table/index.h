// Where the fields of some hundred lines start. Finding them in one sweep, apart from the work on
// each row, leaves the processor few branches to guess.
#pragma once

#include "base/error.h"
#include "base/span.h"

enum { INDEX_WINDOW = 64 };

struct field_index {
	// The start of each field of each whole line; `last` points just past the last line.
	const char **starts, **last;
	size_t capacity, line_count;
	// Besides the separators there is only printable ASCII, with no backslash or quote.
	bool is_plain;
};

struct error *field_index_init(struct field_index *index, size_t fields_per_line);
void field_index_deinit(struct field_index *index);

// Indexes as many of the lines as fit: none if the first has far too many fields. They end in a
// newline, after which INDEX_WINDOW bytes can be read. Without `splits_at_tabs` a line is a field.
void field_index_fill(struct field_index *index, struct span lines, bool splits_at_tabs);
