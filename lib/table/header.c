#include "table/header.h"

#include <ctype.h>
#include <inttypes.h>

#include "base/buffer.h"
#include "base/memory.h"

// Columns are looked up by walking them.
enum { COLUMN_LIMIT = 4096 };

size_t table_count_fields(struct span line)
{
	size_t count = 1;
	for (size_t i = 0; i < line.size; i++)
		count += line.data[i] == '\t';
	return count;
}

struct error *table_header_init(struct table_header *header, struct span line)
{
	const size_t count = table_count_fields(line);
	if (count > COLUMN_LIMIT)
		return error_create("%zu columns are more than the limit of %d", count,
				    COLUMN_LIMIT);
	TRY(ALLOCATE(header->columns, count));
	TRY(string_format(&header->line, "%.*s", (int)line.size, line.data));

	struct span rest = span_of(header->line);
	for (header->count = 0; header->count < count; header->count++) {
		const struct span name = span_trim(span_cut(&rest, '\t'));
		header->columns[header->count].name = name;
		if (!name.size)
			continue;
		const uint64_t size_bit = UINT64_C(1) << (name.size % 64);
		header->name_sizes[tolower((uint8_t)name.data[0])] |= size_bit;
		header->name_sizes[toupper((uint8_t)name.data[0])] |= size_bit;
	}
	return NULL;
}

void table_header_deinit(struct table_header *header)
{
	free(header->line);
	free(header->columns);
}

static size_t position_from(const struct table_header *header, struct span name, size_t first)
{
	for (size_t i = first; i < header->count; i++)
		if (span_equal_caseless(header->columns[i].name, name))
			return i;
	return NO_COLUMN;
}

size_t table_position(const struct table_header *header, struct span name)
{
	return position_from(header, name, 0);
}

struct error *table_optional(struct table_header *header, const char *name, size_t *column)
{
	*column = table_position(header, span_of(name));
	if (*column == NO_COLUMN)
		return NULL;
	if (position_from(header, span_of(name), *column + 1) != NO_COLUMN)
		return error_create("%s:%" PRIu64 ": two columns are named '%s'; rename one",
				    header->file, header->line_number, name);
	header->columns[*column].is_read = true;
	return NULL;
}

static const char *list_fields(struct span line, struct buffer *list)
{
	for (line = span_head(line, 1000); line.size;) {
		buffer_put(list, span_cut(&line, '\t'));
		buffer_put_string(list, line.size ? ", " : "");
	}
	return buffer_string(list);
}

struct error *table_require(struct table_header *header, const char *name, size_t *column)
{
	TRY(table_optional(header, name, column));
	if (*column != NO_COLUMN)
		return NULL;
	CLEANUP(buffer_deinit) struct buffer found = { 0 };
	const bool is_quoted = header->line && header->line[0] == '"';
	return error_create("%s:%" PRIu64 ": no column '%s'; found: %s%s", header->file,
			    header->line_number, name, list_fields(span_of(header->line), &found),
			    is_quoted ? " (tables have no quoting: save without quotes)" : "");
}

struct error *table_header_check_repeat(const struct table_header *header, struct span line)
{
	struct span rest = line;
	size_t same = 0;
	while (same < header->count &&
	       span_equal_caseless(span_trim(span_cut(&rest, '\t')), header->columns[same].name))
		same++;
	if (same == header->count && !rest.size)
		return NULL;
	CLEANUP(buffer_deinit) struct buffer these = { 0 };
	CLEANUP(buffer_deinit) struct buffer those = { 0 };
	return error_create("the columns (%s) differ from those of %s (%s)",
			    list_fields(line, &these), header->file,
			    list_fields(span_of(header->line), &those));
}

bool table_header_resembles(const struct table_header *header, struct span line)
{
	// A row may well hold one column's name in every field, so a name counts once.
	bool seen[COLUMN_LIMIT] = { false };
	for (size_t i = 0; i < header->count; i++) {
		const struct span name = span_trim(span_cut(&line, '\t'));
		size_t column = table_position(header, name);
		while (column != NO_COLUMN && seen[column])
			column = position_from(header, name, column + 1);
		if (column == NO_COLUMN)
			return false;
		seen[column] = true;
	}
	return true;
}
