#include "symbols/text.h"

#include <inttypes.h>

#include "base/bytes.h"
#include "symbols/interner.h"
#include "symbols/line.h"
#include "symbols/markers.h"
#include "symbols/tsv.h"
#include "symbols/usual.h"
#include "table/escape.h"

enum {
	SAMPLE_BYTES = 4096,
	SAMPLE_LINES = 256,
	// Low enough that the table rarely has to grow; pages that stay unused cost nothing.
	USUAL_LINE_SIZE = 28,
	NAME_LIMIT = 8 << 20,
};

static bool is_utf16(struct span bytes)
{
	enum { MARK = 0xfeff, ASCII_LIMIT = 0x80 };
	const enum byte_order order = span_starts(bytes, "\xfe") ? ORDER_BIG : ORDER_LITTLE;
	return bytes.size >= 6 && load_u16(bytes.data, order) == MARK &&
	       (load_u16(bytes.data + 2, order) | load_u16(bytes.data + 4, order)) < ASCII_LIMIT;
}

bool looks_like_text(struct span bytes)
{
	return !span_find(span_head(bytes, SAMPLE_BYTES), '\0') || is_utf16(bytes);
}

// The next line that is neither blank nor a comment; empty at the end.
static struct span next_line(struct span *text, uint64_t *lines_read)
{
	while (text->size) {
		++*lines_read;
		const struct span line = span_trim(span_line(text));
		if (line.size && line.data[0] != '#')
			return line;
	}
	return SPAN("");
}

// One line can be either: `1000 d name` is data to nm, and 13 bytes to a JIT.
static bool is_jit_map(struct span text)
{
	int32_t lead = 0;
	for (uint64_t lines_read = 0; text.size && lines_read < SAMPLE_LINES;) {
		const struct span line = next_line(&text, &lines_read);
		struct symbol symbol;
		struct span module;
		lead += parse_jit_line(line, &symbol);
		lead -= parse_nm_line(line, &symbol, &module);
	}
	return lead > 0;
}

static struct error *explain_bad_line(struct span line, const struct symtab *table)
{
	if (!table->count && (span_starts(line, "addr,") || span_starts(line, "addr;")))
		return error_create("a table has tabs between its fields, not '%c'; save it as TSV",
				    line.data[strlen("addr")]);
	CLEANUP(buffer_deinit) struct buffer shown = { 0 };
	escape(&shown, span_head(line, 60));
	const char *expected = !table->count ? "a line of kallsyms, System.map, nm or a JIT map" :
			       table->is_chronological ? "START SIZE NAME, as in a JIT map" :
							 "ADDRESS [SIZE] TYPE NAME";
	return error_create("expected %s, found '%s'", expected, buffer_string(&shown));
}

struct line_reader {
	struct symtab *table;
	struct interner modules;
	// nm names each file or archive member on a line of its own.
	uint32_t member;
};

static void line_reader_deinit(struct line_reader *reader)
{
	interner_deinit(&reader->modules);
}

static struct error *read_line(struct line_reader *reader, struct span line)
{
	struct symtab *table = reader->table;
	if (line.size > NAME_LIMIT)
		return error_create("the line is longer than the limit of 8 MiB");
	struct symbol symbol;
	struct span module = SPAN("");
	if (table->is_chronological ? !parse_jit_line(line, &symbol) :
				      !parse_nm_line(line, &symbol, &module)) {
		if (table->is_chronological || span_find(line, ' ') || !span_eat_suffix(&line, ":"))
			return explain_bad_line(line, table);
		return intern(&reader->modules, table, line, &reader->member);
	}
	symbol.module = reader->member;
	if (module.size) {
		table->is_kernel = true;
		TRY(intern(&reader->modules, table, module, &symbol.module));
	}
	return symtab_add(table, &symbol);
}

static struct error *read_lines(struct span text, uint64_t *lines_read, struct symtab *table)
{
	table->is_user = table->is_chronological = is_jit_map(text);
	CLEANUP(line_reader_deinit) struct line_reader reader = { .table = table };
	if (!table->is_chronological)
		TRY(add_usual_lines(&text, table));
	*lines_read = table->count;
	for (;;) {
		if (!table->is_chronological && !reader.member) {
			const size_t taken = take_usual_lines(&text, table->symbols + table->count,
							      table->capacity - table->count);
			table->count += taken;
			*lines_read += taken;
		}
		const struct span line = next_line(&text, lines_read);
		if (!line.size)
			return NULL;
		TRY(read_line(&reader, line));
	}
}

static bool shows_a_kernel(const struct symbol *symbol)
{
	const struct span name = symbol_name(symbol);
	// No processor gives the top of a 64-bit address space to programs.
	return (symbol->address >> 62 == 3 && symbol_type_is_code(symbol->type)) ||
	       span_equal(name, SPAN("_stext")) || span_equal(name, SPAN("_sinittext")) ||
	       span_equal(name, SPAN("start_kernel"));
}

static bool has_only_zeros(const struct symtab *table)
{
	for (size_t i = 0; i < table->count; i++) {
		const struct symbol *symbol = &table->symbols[i];
		if (symbol->address || symbol->size || symbol->flags & SYMBOL_UNDEFINED)
			return false;
	}
	// nm prints one zero for an object file with one function.
	return table->count > 1;
}

static struct error *recognise_kernel(struct symtab *table)
{
	if (table->is_chronological)
		return NULL;
	table->is_hidden = has_only_zeros(table);
	table->is_kernel |= table->is_hidden;
	for (size_t i = 0; i < table->count && !table->is_kernel; i++)
		table->is_kernel = shows_a_kernel(&table->symbols[i]);
	return table->is_kernel ? symtab_mark_kernel_sections(table) : NULL;
}

struct error *symtab_read_text(struct span text, const char *file, struct symtab *table)
{
	TRY(symtab_prepare(table));
	if (is_utf16(text))
		return error_create("%s: the text is UTF-16; convert it with iconv -f UTF-16",
				    file);
	uint64_t lines_read = 0;
	struct span rest = text;
	const struct span first = next_line(&rest, &lines_read);
	if (span_search(first, SPAN(" The real System.map is in ")))
		return error_create("%s: this is Debian's stub, not a System.map; name the vmlinuz "
				    "instead, or install the kernel's -dbg package",
				    file);
	if (span_find(first, '\r'))
		return error_create("%s: lines end in a lone CR; convert them with tr '\\r' '\\n'",
				    file);
	TRY(symtab_reserve(table, MIN(text.size / USUAL_LINE_SIZE + 1, (size_t)1 << 22)));
	if (is_tsv_header(first))
		return symtab_read_tsv(first, rest, file, lines_read, table);
	lines_read = 0;
	struct error *err = read_lines(text, &lines_read, table);
	err = error_wrap(err, "%s:%" PRIu64, file, lines_read);
	return error_first(err, recognise_kernel(table));
}
