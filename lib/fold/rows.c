#include "fold/rows.h"

#include "base/memory.h"

void fold_rows_deinit(struct fold_rows *rows)
{
	free(rows->positions);
	pool_deinit(&rows->fields);
	pool_deinit(&rows->records);
	free(rows->lines);
}

struct error *fold_rows_bind(struct fold_rows *rows, struct table_header *header)
{
	TRY(ALLOCATE(rows->positions, rows->columns->count));
	for (size_t i = 0; header->count && i < rows->columns->count; i++)
		TRY(table_require(header, rows->columns->names[i], &rows->positions[i]));
	return NULL;
}

static struct error *check_for_nul(struct fold_rows *rows, struct span field, struct span text)
{
	if (!span_find(text, '\0'))
		return NULL;
	if (rows->columns->joined)
		return error_create(
			"'%.*s' holds a NUL, which would shift the fields of its record; "
			"fold without --join",
			SPAN_SHOWN(field));
	if (!rows->has_warned)
		rows->warn("'%.*s' holds a NUL: it is stored whole, but reads back as two strings",
			   SPAN_SHOWN(field));
	rows->has_warned = true;
	return NULL;
}

// `line` is where the row's line has been stored, or NULL.
static struct error *add_field(struct fold_rows *rows, const struct table_row *row, size_t column,
			       const struct pool_string *line)
{
	const struct span field = table_field(row, column), text = table_text(row, column);
	TRY(check_for_nul(rows, field, text));
	if (!line || text.data != field.data)
		return pool_add(&rows->fields, text);
	const uint32_t start = line->start + (uint32_t)(text.data - row->line.data);
	return pool_list(&rows->fields, (struct pool_string){ start, (uint32_t)text.size });
}

static bool is_bare(const struct table_row *row)
{
	return row->header->count == 1 && table_text(row, 0).data == row->line.data;
}

struct error *fold_rows_add(struct fold_rows *rows, const struct table_row *row)
{
	struct pool_string *line = NULL;
	if (rows->bare_count == rows->count && is_bare(row)) {
		rows->bare_count++;
	} else if (rows->keeps_lines) {
		TRY(GROW(rows->lines, rows->lines_capacity, rows->count - rows->bare_count + 1));
		line = &rows->lines[rows->count - rows->bare_count];
		TRY(pool_store(&rows->fields, row->line, line));
	}
	for (size_t i = 0; i < rows->columns->count; i++)
		TRY(add_field(rows, row, rows->positions[i], line));
	rows->count++;
	return NULL;
}

struct error *fold_rows_join(struct fold_rows *rows)
{
	CLEANUP(buffer_deinit) struct buffer record = { 0 };
	const size_t width = rows->columns->count;
	for (size_t row = rows->records.count; row < rows->count; row++) {
		record.size = 0;
		for (size_t i = 0; i < width; i++) {
			buffer_put(&record, pool_get(&rows->fields, row * width + i));
			buffer_put_byte(&record, '\0');
		}
		TRY(buffer_check(&record));
		TRY(pool_add(&rows->records, span_head(buffer_span(&record), record.size - 1)));
	}
	return NULL;
}
