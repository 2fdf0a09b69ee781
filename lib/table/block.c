#include "table/block.h"

#include "base/scan.h"

enum { WINDOW = 64 };
_Static_assert((size_t)WINDOW <= (size_t)LINE_BLOCK_PADDING, "a window may start at the last byte");

void table_block_deinit(struct table_block *block)
{
	line_block_deinit(&block->lines);
	buffer_deinit(&block->escaped_line);
	buffer_deinit(&block->unescaped);
	free(block->row.starts);
}

static const char *block_end(const struct table_block *block)
{
	return span_end(buffer_span(&block->lines.bytes));
}

static inline uint64_t find_separators(const char *window)
{
	uint64_t found = 0;
#pragma GCC unroll 4
	for (size_t i = 0; i < WINDOW; i += SCAN_WIDTH) {
		const scan_bytes bytes = scan_load(window + i);
		found |= (uint64_t)scan_mask((bytes == '\t') | (bytes == '\n')) << i;
	}
	return found;
}

struct error *table_block_begin(struct table_block *block, const struct table_header *header)
{
	if (!block->row.starts)
		TRY(ALLOCATE(block->row.starts, header->count + 1));
	block->row.header = header;
	block->row.unescaped = NULL;

	// Asking once for the whole block spares nearly every row these questions.
	const struct span rest = span_between(block->next_line, block_end(block));
	block->has_escapes = span_find(rest, '\\');
	block->has_quotes = span_find(rest, '"');
	block->is_plain = !block->has_escapes && !block->has_quotes && !span_find(rest, '\r') &&
			  !span_find(rest, BYTE_ORDER_MARK[0]);
	block->window = rest.data;
	block->separators = rest.size ? find_separators(rest.data) : 0;
	return NULL;
}

// Returns the number of fields, which may be more than the row has room for.
static inline size_t split_line(struct table_block *block)
{
	const char **starts = block->row.starts;
	const size_t room = block->row.header->count;
	const char *window = block->window;
	uint64_t separators = block->separators;
	starts[0] = block->next_line;
	for (size_t count = 1;; count++) {
		while (!separators) {
			window += WINDOW;
			separators = find_separators(window);
		}
		const char *separator = window + __builtin_ctzll(separators);
		separators &= separators - 1;
		starts[MIN(count, room)] = separator + 1;
		if (*separator == '\n') {
			block->window = window;
			block->separators = separators;
			block->row.line = span_between(starts[0], separator);
			block->next_line = separator + 1;
			return count;
		}
	}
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
static struct error *adopt_list_line(struct table_block *block, size_t field_count)
{
	struct table_row *row = &block->row;
	if (!needs_escape(row->line))
		return NULL;
	if (field_count > 1)
		TRY(check_no_header_below_title(row));
	block->escaped_line.size = 0;
	escape(&block->escaped_line, row->line);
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

static struct error *wrong_field_count(const struct table_row *row, size_t count)
{
	return error_create("%zu field%s, but the header has %zu", count, count == 1 ? "" : "s",
			    row->header->count);
}

struct error *table_block_next(struct table_block *block, const struct table_row **row)
{
	struct table_row *next = &block->row;
	const struct table_header *header = next->header;
	for (*row = NULL; block->next_line != block_end(block);) {
		block->lines_read++;
		const size_t count = split_line(block);
		if (!block->is_plain) {
			struct span rest = next->line;
			set_line(next, span_line(&rest));
		}
		if (!next->line.size)
			continue;
		if (block->is_bare_list) {
			*row = next;
			return adopt_list_line(block, count);
		}
		if (count != header->count) {
			if (!span_trim(next->line).size)
				continue;
			return wrong_field_count(next, count);
		}
		if (count > 1 && table_header_may_have(header, table_field(next, 0)) &&
		    table_header_resembles(header, next->line)) {
			TRY(table_header_check_repeat(header, next->line));
			continue;
		}
		if (block->has_quotes)
			TRY(check_unquoted(next));
		*row = next;
		return block->has_escapes ? allow_escapes(block) : NULL;
	}
	return NULL;
}
