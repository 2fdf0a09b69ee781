// One row of a table, and its fields as text or numbers.
#pragma once

#include "table/escape.h"
#include "table/header.h"

enum { ROW_PADDING = 64 };

struct table_row {
	const struct table_header *header;
	struct span line; // escaped, without its newline
	const char **starts; // of each field, then one past the line's end
	char *unescaped; // as long as the line; NULL where no field can hold an escape
	bool is_padded; // ROW_PADDING bytes after the line can be read
};

// Sets `starts` from `line`, for a row that was kept as its line alone.
void table_row_split(struct table_row *row);

// The field as it stands in the table, escaped.
static inline struct span table_field(const struct table_row *row, size_t column)
{
	if (column == NO_COLUMN)
		return SPAN("");
	return span_between(row->starts[column], row->starts[column + 1] - 1);
}

// The bytes that the field stands for. They last as long as the row.
static inline struct span table_text(const struct table_row *row, size_t column)
{
	const struct span field = table_field(row, column);
	if (!row->unescaped || !span_find(field, '\\'))
		return field;
	return unescape(field, row->unescaped + (field.data - row->line.data));
}

// An empty field is 0; where unknown and 0 differ, look at table_field() first.
struct error *table_decimal(const struct table_row *row, size_t column, uint64_t *value);
struct error *table_hex(const struct table_row *row, size_t column, uint64_t *value);
