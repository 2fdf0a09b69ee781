// A whole table in memory, since no offset is known before the last string is.
#pragma once

#include "fold/columns.h"
#include "fold/pool.h"
#include "table/row.h"

// Set the first three members; the rest starts as zero.
struct fold_rows {
	const struct fold_columns *columns;
	bool keeps_lines;
	warning_fn *warn;

	size_t *positions;
	size_t count;
	struct pool fields; // those of the folded columns, row by row
	struct pool records; // made by fold_rows_join()
	// So many rows at the start are nothing but their one string, as in a list of names.
	size_t bare_count;
	struct pool_string *lines; // of the others, in the text of `fields`
	size_t lines_capacity;
	bool has_warned;
};

void fold_rows_deinit(struct fold_rows *rows);
struct error *fold_rows_bind(struct fold_rows *rows, struct table_header *header);
struct error *fold_rows_add(struct fold_rows *rows, const struct table_row *row);
// Makes a record of each row's fields.
struct error *fold_rows_join(struct fold_rows *rows);

// With `keeps_lines`.
static inline struct span fold_rows_line(const struct fold_rows *rows, size_t index)
{
	return index < rows->bare_count ?
		       pool_get(&rows->fields, index) :
		       pool_bytes(&rows->fields, rows->lines[index - rows->bare_count]);
}
