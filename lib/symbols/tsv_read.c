#include <inttypes.h>

#include "symbols/interner.h"
#include "symbols/tsv.h"
#include "table/block.h"

struct tsv_reader {
	struct symtab *table;
	struct table_header header;
	struct table_block block;
	size_t address, size, type, name, module, section, mode;
	struct interner modules, sections;
	uint32_t section_at_zero;
};

static void tsv_reader_deinit(struct tsv_reader *reader)
{
	table_header_deinit(&reader->header);
	table_block_deinit(&reader->block);
	interner_deinit(&reader->modules);
	interner_deinit(&reader->sections);
}

bool is_tsv_header(struct span line)
{
	if (!span_find(line, '\t'))
		return false;
	while (line.size) {
		struct span field = span_trim(span_cut(&line, '\t'));
		// The table's reader explains that there is no quoting.
		if (span_eat(&field, "\""))
			span_eat_suffix(&field, "\"");
		if (span_equal_caseless(field, SPAN("addr")) ||
		    span_equal_caseless(field, SPAN("name")))
			return true;
	}
	return false;
}

static struct error *bind_columns(struct tsv_reader *reader)
{
	struct table_header *header = &reader->header;
	TRY(table_require(header, "addr", &reader->address));
	TRY(table_require(header, "name", &reader->name));
	TRY(table_optional(header, "size", &reader->size));
	TRY(table_optional(header, "type", &reader->type));
	TRY(table_optional(header, "module", &reader->module));
	TRY(table_optional(header, "section", &reader->section));
	return table_optional(header, "mode", &reader->mode);
}

// A little at a time, so that the copy stays in the cache.
static struct error *fill_block(struct tsv_reader *reader, struct span *text)
{
	enum { BLOCK_SIZE = 1 << 16 };
	struct span rest = span_skip(*text, BLOCK_SIZE);
	span_cut(&rest, '\n');
	const struct span lines = span_head(*text, text->size - rest.size);
	*text = rest;
	struct buffer *bytes = &reader->block.lines.bytes;
	bytes->size = 0;
	buffer_reserve(bytes, lines.size + 1 + LINE_BLOCK_PADDING);
	buffer_put(bytes, lines);
	if (!span_ends(lines, "\n"))
		buffer_put_byte(bytes, '\n');
	TRY(buffer_check(bytes));
	memset(bytes->data + bytes->size, ' ', LINE_BLOCK_PADDING);
	reader->block.next_line = bytes->data;
	return NULL;
}

// Only in an object file do two sections of the program start at address 0.
static void watch_for_relative_addresses(struct tsv_reader *reader, const struct symbol *symbol)
{
	if (symbol->address || !symbol_has_place_in_memory(reader->table, symbol))
		return;
	if (reader->section_at_zero && symbol->section &&
	    symbol->section != reader->section_at_zero)
		reader->table->is_relative = true;
	if (symbol->section)
		reader->section_at_zero = symbol->section;
}

static struct error *read_row(void *context, const struct table_row *row)
{
	struct tsv_reader *reader = context;
	struct symtab *table = reader->table;
	const struct span type = span_trim(table_field(row, reader->type));
	if (type.size > 1 || (type.size && !is_symbol_type(type.data[0])))
		return error_create("type: '%.*s' is not one of nm's letters", SPAN_SHOWN(type));
	struct symbol symbol = { .type = type.size ? type.data[0] : '\0' };
	symbol.flags = table_field(row, reader->address).size ? symbol_flags_of_type(symbol.type) :
								SYMBOL_UNDEFINED;
	TRY(table_hex(row, reader->address, &symbol.address));
	TRY(table_decimal(row, reader->size, &symbol.size));
	TRY(intern(&reader->modules, table, table_text(row, reader->module), &symbol.module));
	TRY(intern(&reader->sections, table, table_text(row, reader->section), &symbol.section));
	table->is_kernel |= span_equal(table_field(row, reader->mode), SPAN("kernel"));
	table->is_user |= span_equal(table_field(row, reader->mode), SPAN("user"));
	watch_for_relative_addresses(reader, &symbol);

	struct span name = table_text(row, reader->name);
	if (!name.size && !symbol.type && symbol.section) {
		struct section_bounds *bounds = &table->section_bounds[symbol.section];
		if (!bounds->size)
			*bounds = (struct section_bounds){ symbol.address, symbol.size };
		return NULL;
	}
	TRY(arena_copy(&table->strings, name, &name));
	symbol.name = name.data;
	symbol.name_size = (uint32_t)name.size;
	return symtab_add(table, &symbol);
}

struct error *symtab_read_tsv(struct span header, struct span text, const char *file,
			      uint64_t line_number, struct symtab *table)
{
	CLEANUP(tsv_reader_deinit)
	struct tsv_reader reader = { .table = table,
				     .header = { .file = file, .line_number = line_number },
				     .sections.kind = INTERN_SECTIONS };
	TRY(error_wrap(table_header_init(&reader.header, header), "%s", file));
	TRY(bind_columns(&reader));
	while (text.size) {
		TRY(fill_block(&reader, &text));
		struct error *err =
			table_block_each(&reader.block, &reader.header, read_row, &reader);
		TRY(error_wrap(err, "%s:%" PRIu64, file, line_number + reader.block.lines_read));
	}
	return NULL;
}
