#include "table/reader.h"

#include <ctype.h>
#include <inttypes.h>

struct table_reader {
	struct line_source *source, *own_source;
	struct table_options options;
	struct table_header header;

	// The state of taking.
	struct table_block first_block; // read to find the header
	bool has_first_block;
	bool awaits_first_line, is_bare_list;

	// The state of settling.
	uint64_t lines_settled;
};

static struct error *check_is_text(struct span line)
{
	if (span_starts(line, "\xff\xfe") || span_starts(line, "\xfe\xff"))
		return error_create("this is UTF-16; save it as UTF-8");
	if (span_starts(line, "\x1f\x8b"))
		return error_create("this is gzip data; pipe it through zcat");
	if (span_starts(line, "\177ELF"))
		return error_create(
			"this is an ELF file, not a table; ksym-extract makes one of it");
	if (span_starts(line, "PERFILE2") || span_starts(line, "2ELIFREP"))
		return error_create("this is a capture, not a table; perf-samples makes one of it");
	if (span_find(line, '\0'))
		return error_create("this is binary data, not a table");
	if (span_find(line, '\r'))
		return error_create("lines end in CR alone; save them with LF or CRLF");
	return NULL;
}

// A header saved with commas or spaces would pass for the first name of a list.
static struct error *check_separators(struct span line, const char *wanted)
{
	bool has_wanted = false;
	for (size_t start = 0, end = 0; start < line.size; start = ++end) {
		while (end < line.size &&
		       (isalnum((uint8_t)line.data[end]) || line.data[end] == '_'))
			end++;
		if (end < line.size && !strchr(",;| \"", line.data[end]))
			return NULL;
		has_wanted |= span_equal_caseless(span_between(line.data + start, line.data + end),
						  span_of(wanted));
	}
	if (!has_wanted)
		return NULL;
	return error_create("'%.*s' looks like a header, but columns are separated by tabs and not "
			    "quoted; for a list of names give --no-header",
			    SPAN_SHOWN(line));
}

// Decides from a file's first line whether it is a table or a list.
static struct error *begin_file(struct table_reader *reader, struct span line)
{
	const char *list_column = reader->options.list_column;
	reader->is_bare_list = list_column && reader->options.no_header;
	if (!reader->is_bare_list) {
		TRY(check_is_text(line));
		reader->is_bare_list = list_column && !span_find(line, '\t') &&
				       !span_equal_caseless(span_trim(line), span_of(list_column));
		if (reader->is_bare_list)
			TRY(check_separators(line, list_column));
	}
	const struct span names = reader->is_bare_list ? span_of(list_column) : line;
	return reader->header.count ? table_header_check_repeat(&reader->header, names) :
				      table_header_init(&reader->header, names);
}

// Steps over blank lines and the header.
static struct error *find_first_line(struct table_reader *reader, struct table_block *block)
{
	for (struct span rest = buffer_span(&block->lines.bytes); rest.size;) {
		const struct span line = span_line(&rest);
		if (span_trim(line).size) {
			const uint64_t line_number = block->lines_read + 1;
			if (!reader->header.count) {
				reader->header.file = block->lines.file;
				reader->header.line_number = line_number;
			}
			reader->awaits_first_line = false;
			TRY(error_wrap(begin_file(reader, line), "%s:%" PRIu64, block->lines.file,
				       line_number));
			if (reader->is_bare_list)
				return NULL;
		}
		block->next_line = rest.data;
		block->lines_read++;
		if (!reader->awaits_first_line)
			break;
	}
	return NULL;
}

static struct error *read_block(struct table_reader *reader, struct table_block *block, bool *taken)
{
	for (uint64_t blank_lines = 0;; blank_lines = block->lines_read) {
		TRY(line_source_next(reader->source, &block->lines));
		*taken = block->lines.bytes.size > 0;
		if (!*taken)
			return NULL;
		block->next_line = block->lines.bytes.data;
		block->lines_read = block->lines.starts_file ? 0 : blank_lines;
		block->lines.starts_file |= reader->awaits_first_line;
		reader->awaits_first_line = block->lines.starts_file;
		if (reader->awaits_first_line)
			TRY(find_first_line(reader, block));
		block->is_bare_list = reader->is_bare_list;
		if (!reader->awaits_first_line)
			return NULL;
	}
}

struct error *table_reader_create(struct line_source *source, const struct table_options *options,
				  struct table_reader **reader)
{
	AUTO(table_reader) *created = NULL;
	TRY(ALLOCATE(created, 1));
	created->source = source;
	created->options = *options;
	TRY(read_block(created, &created->first_block, &created->has_first_block));
	*reader = TAKE(created);
	return NULL;
}

struct error *table_reader_open(const char *const *paths, const struct table_options *options,
				struct table_reader **reader)
{
	AUTO(line_source) *source = NULL;
	TRY(line_source_create(paths, &source));
	TRY(table_reader_create(source, options, reader));
	(*reader)->own_source = TAKE(source);
	return NULL;
}

void table_reader_destroy(struct table_reader *reader)
{
	table_block_deinit(&reader->first_block);
	table_header_deinit(&reader->header);
	line_source_release(&reader->own_source);
	free(reader);
}

struct table_header *table_reader_header(struct table_reader *reader)
{
	return &reader->header;
}

struct error *table_reader_take(struct table_reader *reader, struct table_block *block, bool *taken)
{
	if (!reader->has_first_block)
		return read_block(reader, block, taken);
	table_block_deinit(block);
	*block = reader->first_block;
	reader->first_block = (struct table_block){ 0 };
	reader->has_first_block = false;
	*taken = true;
	return NULL;
}

struct error *table_reader_settle(struct table_reader *reader, const struct table_block *block,
				  struct error *outcome)
{
	if (block->lines.starts_file)
		reader->lines_settled = 0;
	reader->lines_settled += block->lines_read;
	return error_wrap(outcome, "%s:%" PRIu64, block->lines.file, reader->lines_settled);
}

void table_reader_interrupt(struct table_reader *reader)
{
	line_source_interrupt(reader->source);
}

struct error *table_reader_each(struct table_reader *reader, table_visit_fn *visit, void *context)
{
	CLEANUP(table_block_deinit) struct table_block block = { 0 };
	for (;;) {
		bool taken;
		TRY(table_reader_take(reader, &block, &taken));
		if (!taken)
			return NULL;
		TRY(table_reader_settle(reader, &block,
					table_block_each(&block, &reader->header, visit, context)));
	}
}
