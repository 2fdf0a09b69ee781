#include "table/block.h"

_Static_assert((size_t)INDEX_WINDOW <= (size_t)LINE_BLOCK_PADDING,
	       "a window may start at the last byte");
_Static_assert((size_t)ROW_PADDING <= (size_t)LINE_BLOCK_PADDING, "a row may be the last byte");

void table_block_deinit(struct table_block *block)
{
	line_block_deinit(&block->lines);
	field_index_deinit(&block->index);
	buffer_deinit(&block->escaped_line);
	buffer_deinit(&block->unescaped);
}

struct error *table_block_begin(struct table_block *block, const struct table_header *header)
{
	if (!block->index.starts)
		TRY(field_index_init(&block->index, header->count));
	block->next_field = block->index.last;
	block->row.header = header;
	block->row.is_padded = true;
	return NULL;
}

static struct error *wrong_field_count(const struct table_row *row, size_t count)
{
	return error_create("%zu field%s, but the header has %zu", count, count == 1 ? "" : "s",
			    row->header->count);
}

// One look at each line's end spares the walk over its fields.
static bool all_lines_have(const struct field_index *index, size_t count)
{
	if ((size_t)(index->last - index->starts) != index->line_count * count)
		return false;
	for (const char **end = index->starts + count; count > 1 && end < index->last; end += count)
		if ((*end)[-1] != '\n')
			return false;
	return true;
}

static struct error *index_lines(struct table_block *block, struct span rest)
{
	struct field_index *index = &block->index;
	field_index_fill(index, rest, !block->is_bare_list);
	block->next_field = index->starts;
	if (index->last == index->starts) {
		block->lines_read++;
		return wrong_field_count(&block->row, table_count_fields(span_line(&rest)));
	}
	const size_t count = block->row.header->count;
	block->fewest_fields = all_lines_have(index, count) ? count : 1;
	// Asking once for all these lines spares nearly every row the questions.
	const struct span indexed = span_between(rest.data, *index->last);
	block->has_escapes = !index->is_plain && span_find(indexed, '\\');
	block->has_quotes = !index->is_plain && span_find(indexed, '"');
	block->row.unescaped = NULL;
	return NULL;
}

// Makes the next indexed line the row, and returns the number of its fields.
static inline size_t take_line(struct table_block *block)
{
	const char **starts = block->next_field;
	size_t count = block->fewest_fields;
	while (starts[count][-1] != '\n')
		count++;
	// The row before may have moved this entry, which was its end.
	starts[0] = block->next_line;
	block->row.starts = starts;
	block->row.line = span_between(starts[0], starts[count] - 1);
	block->next_line = starts[count];
	block->next_field += count;
	block->lines_read++;
	return count;
}

static void set_line(struct table_row *row, struct span line)
{
	row->line = line;
	row->starts[0] = line.data;
	row->starts[row->header->count] = span_end(line) + 1;
}

static struct error *allow_escapes(struct table_block *block)
{
	block->row.unescaped = buffer_reserve(&block->unescaped, block->row.line.size);
	return buffer_check(&block->unescaped);
}

static struct error *check_no_header_below_title(const struct table_row *row)
{
	const struct span wanted = row->header->columns[0].name;
	for (struct span rest = row->line; rest.size;)
		if (span_equal_caseless(span_cut(&rest, '\t'), wanted))
			return error_create(
				"this looks like a header, but the first line has no tab "
				"and began a bare list; remove the lines above the header");
	return NULL;
}

// A list's line is raw text, whereas a row holds escaped text.
static struct error *adopt_list_line(struct table_block *block)
{
	struct table_row *row = &block->row;
	if (!needs_escape(row->line))
		return NULL;
	if (span_find(row->line, '\t'))
		TRY(check_no_header_below_title(row));
	block->escaped_line.size = 0;
	escape(&block->escaped_line, row->line);
	buffer_reserve(&block->escaped_line, ROW_PADDING);
	TRY(buffer_check(&block->escaped_line));
	set_line(row, buffer_span(&block->escaped_line));
	return allow_escapes(block);
}

// No filter writes a leading quote, so a field in quotes is a spreadsheet's work.
static struct error *check_unquoted(const struct table_row *row)
{
	for (size_t i = 0; i < row->header->count; i++) {
		const struct span field = table_field(row, i);
		if (row->header->columns[i].is_read && field.size >= 2 && field.data[0] == '"' &&
		    span_ends(field, "\""))
			return error_create(
				"%.*s is in quotes, but tables have no quoting; save "
				"without quotes, or write a real leading quote as \\x22",
				SPAN_SHOWN(field));
	}
	return NULL;
}

// Rules out nearly every row as a repeated header.
static inline bool may_be_header(const struct table_row *row)
{
	const struct table_header *header = row->header;
	return header->count > 1 && table_header_may_have(header, table_field(row, 0)) &&
	       table_header_may_have(header, table_field(row, 1));
}

// Looks at all that may be unusual about the line just taken. Leaves `row` NULL if it is none.
static struct error *examine_line(struct table_block *block, size_t count,
				  const struct table_row **row)
{
	struct table_row *next = &block->row;
	const struct table_header *header = next->header;
	struct span line = next->line;
	span_eat_suffix(&line, "\r");
	span_eat(&line, BYTE_ORDER_MARK);
	if ((count != header->count || count == 1) && !span_trim(line).size)
		return NULL;
	if (count != header->count)
		return wrong_field_count(next, count);
	set_line(next, line);
	if (block->is_bare_list) {
		*row = next;
		return adopt_list_line(block);
	}
	if (may_be_header(next) && table_header_resembles(header, line))
		return table_header_check_repeat(header, line);
	if (block->has_quotes)
		TRY(check_unquoted(next));
	*row = next;
	return block->has_escapes ? allow_escapes(block) : NULL;
}

static inline bool is_ordinary(const struct table_block *block, size_t count)
{
	const struct table_row *row = &block->row;
	return block->index.is_plain && count == row->header->count &&
	       (count == 1 ? row->line.data[0] > ' ' : !may_be_header(row));
}

// `count` is that of a line which has been taken but not examined, or 0.
__attribute__((noinline)) static struct error *find_row(struct table_block *block, size_t count,
							const struct table_row **row)
{
	const char *end = span_end(buffer_span(&block->lines.bytes));
	for (*row = NULL;; count = take_line(block)) {
		if (count)
			TRY(examine_line(block, count, row));
		if (*row || block->next_line == end)
			return NULL;
		if (block->next_field == block->index.last)
			TRY(index_lines(block, span_between(block->next_line, end)));
	}
}

struct error *table_block_next(struct table_block *block, const struct table_row **row)
{
	if (block->next_field == block->index.last)
		return find_row(block, 0, row);
	const size_t count = take_line(block);
	if (!is_ordinary(block, count))
		return find_row(block, count, row);
	*row = &block->row;
	return NULL;
}
