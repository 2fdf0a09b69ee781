#include "symbols/text.h"

#include <inttypes.h>

#include "base/number.h"
#include "symbols/interner.h"
#include "symbols/markers.h"
#include "symbols/tsv.h"
#include "table/escape.h"

enum {
	SAMPLE_BYTES = 4096,
	SAMPLE_LINES = 256,
	// Low enough that the table rarely has to grow; pages that stay unused cost nothing.
	USUAL_LINE_SIZE = 28,
	NAME_LIMIT = 8 << 20,
};

struct text_symbol {
	uint64_t address, size;
	char type;
	bool is_undefined;
	struct span name, module;
};

typedef bool line_parser(struct span line, struct text_symbol *symbol);

static bool is_utf16(struct span bytes)
{
	return span_starts(bytes, "\xff\xfe") || span_starts(bytes, "\xfe\xff");
}

bool looks_like_text(struct span bytes)
{
	return !span_find(span_head(bytes, SAMPLE_BYTES), '\0') || is_utf16(bytes);
}

// A tab comes before kallsyms's [module] and nm's source line. Copying from a terminal turns it
// into spaces, but a demangled name may end in [clone .cold].
static bool take_name(struct span rest, struct text_symbol *symbol)
{
	struct span name = span_cut(&rest, '\t');
	if (!rest.size && span_ends(name, "]")) {
		rest = name;
		const struct span word = span_word(&rest);
		if (span_starts(rest, "[") && !span_find(rest, ' '))
			name = word;
		else
			rest.size = 0;
	}
	rest = span_trim(rest);
	if (span_eat(&rest, "[")) {
		if (!span_eat_suffix(&rest, "]"))
			return false;
		symbol->module = rest;
	}
	symbol->name = span_trim(name);
	return symbol->name.size;
}

static bool is_type_word(struct span word)
{
	return word.size == 1 && is_symbol_type(word.data[0]);
}

// [ADDRESS [SIZE]] TYPE NAME
static bool parse_nm_line(struct span line, struct text_symbol *symbol)
{
	*symbol = (struct text_symbol){ 0 };
	if (line.size > HEX_DIGITS + 3 && line.data[HEX_DIGITS] == ' ' &&
	    line.data[HEX_DIGITS + 2] == ' ' && is_symbol_type(line.data[HEX_DIGITS + 1]) &&
	    parse_hex(span_head(line, HEX_DIGITS), &symbol->address)) {
		symbol->type = line.data[HEX_DIGITS + 1];
		return take_name(span_skip(line, HEX_DIGITS + 3), symbol);
	}
	struct span word = span_word(&line);
	symbol->is_undefined = word.size == 1 && span_find(SPAN("Uwv"), word.data[0]);
	if (!symbol->is_undefined) {
		if (!parse_hex(word, &symbol->address))
			return false;
		word = span_word(&line);
		if (!is_type_word(word) && parse_hex(word, &symbol->size))
			word = span_word(&line);
	}
	if (!is_type_word(word))
		return false;
	symbol->type = word.data[0];
	return take_name(line, symbol);
}

// START SIZE NAME
static bool parse_jit_line(struct span line, struct text_symbol *symbol)
{
	*symbol = (struct text_symbol){ .type = 'T' };
	if (!parse_hex(span_word(&line), &symbol->address) ||
	    !parse_hex(span_word(&line), &symbol->size))
		return false;
	symbol->name = line;
	return line.size;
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
		struct text_symbol symbol;
		lead += parse_jit_line(line, &symbol);
		lead -= parse_nm_line(line, &symbol);
	}
	return lead > 0;
}

static struct error *explain_bad_line(struct span line, const struct symtab *table)
{
	CLEANUP(buffer_deinit) struct buffer shown = { 0 };
	escape(&shown, span_head(line, 60));
	const char *expected = !table->count ? "a line of kallsyms, System.map, nm or a JIT map" :
			       table->is_chronological ? "START SIZE NAME, as in a JIT map" :
							 "ADDRESS [SIZE] TYPE NAME";
	return error_create("expected %s, found '%s'", expected, buffer_string(&shown));
}

static struct error *read_lines(struct span text, uint64_t *lines_read, struct symtab *table)
{
	table->is_user = table->is_chronological = is_jit_map(text);
	line_parser *parse = table->is_chronological ? parse_jit_line : parse_nm_line;
	CLEANUP(interner_deinit) struct interner modules = { .kind = INTERN_MODULES };
	TRY(symtab_reserve(table, MIN(text.size / USUAL_LINE_SIZE, (size_t)1 << 22)));
	uint32_t member = 0;
	for (struct span line; (line = next_line(&text, lines_read)).size;) {
		if (line.size > NAME_LIMIT)
			return error_create("the line is longer than the limit of 8 MiB");
		struct text_symbol parsed;
		if (!parse(line, &parsed)) {
			// nm names each file or archive member on a line of its own.
			if (table->is_chronological || span_find(line, ' ') ||
			    !span_eat_suffix(&line, ":"))
				return explain_bad_line(line, table);
			TRY(intern(&modules, table, line, &member));
			continue;
		}
		struct symbol symbol = {
			.address = parsed.address,
			.size = parsed.size,
			.name = parsed.name.data,
			.name_size = (uint32_t)parsed.name.size,
			.module = member,
			.type = parsed.type,
			.flags = parsed.is_undefined ? SYMBOL_UNDEFINED :
						       symbol_flags_of_type(parsed.type),
		};
		if (parsed.module.size) {
			table->is_kernel = true;
			TRY(intern(&modules, table, parsed.module, &symbol.module));
		}
		TRY(symtab_add(table, &symbol));
	}
	return NULL;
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
		return error_create("%s: the text is UTF-16; convert it with iconv -f UTF-16", file);
	uint64_t lines_read = 0;
	struct span rest = text;
	const struct span first = next_line(&rest, &lines_read);
	if (span_search(first, SPAN(" The real System.map is in ")))
		return error_create("%s: this is Debian's stub, not a System.map; name the vmlinuz "
				    "instead, or install the kernel's -dbg package", file);
	struct error *err;
	if (is_tsv_header(first)) {
		err = symtab_read_tsv(first, rest, &lines_read, table);
	} else {
		lines_read = 0;
		err = read_lines(text, &lines_read, table);
		err = error_first(err, recognise_kernel(table));
	}
	return error_wrap(err, "%s:%" PRIu64, file, lines_read);
}
