#include "disasm/objdump.h"

#include "base/number.h"

static size_t count_hex_digits(struct span text)
{
	size_t count = 0;
	while (count < text.size && hex_digit_value(text.data[count]) >= 0)
		count++;
	return count;
}

static bool eat_hex(struct span *text, uint64_t *value)
{
	const size_t count = count_hex_digits(*text);
	const struct span digits = span_head(*text, count);
	*text = span_skip(*text, count);
	return parse_hex(digits, value);
}

struct objdump_label objdump_parse_label(struct span text)
{
	struct span name = text;
	while (name.size && hex_digit_value(name.data[name.size - 1]) >= 0)
		name.size--;
	uint64_t offset;
	if (parse_hex(span_skip(text, name.size), &offset)) {
		if (span_eat_suffix(&name, "+0x"))
			return (struct objdump_label){ name, (int64_t)offset };
		if (span_eat_suffix(&name, "-0x"))
			return (struct objdump_label){ name, (int64_t)-offset };
	}
	return (struct objdump_label){ text, 0 };
}

// `16: R_TYPE<tab>name-0x4`
static bool parse_relocation(struct span text, struct objdump_line *line)
{
	text = span_trim(text);
	if (!eat_hex(&text, &line->relocation_address) || !span_eat(&text, ":") ||
	    !span_starts(span_word(&text), "R_"))
		return false;
	line->relocation = objdump_parse_label(span_trim(span_cut(&text, '\t')));
	return true;
}

// Words of whole bytes, with one space between them. One follows too, except before LLVM's data.
static bool is_raw_bytes(struct span field, struct span rest)
{
	if (!span_ends(field, " ") && !span_starts(rest, "."))
		return false;
	for (field = span_trim(field); field.size;) {
		const struct span word = span_cut(&field, ' ');
		if (!word.size || word.size % 2 || count_hex_digits(word) != word.size)
			return false;
	}
	return true;
}

static struct span cut_relocation(struct span text, struct objdump_line *line)
{
	const char *colon = span_search(text, SPAN(": R_"));
	const char *tab = colon ? span_find_last(span_between(text.data, colon), '\t') : NULL;
	if (tab && parse_relocation(span_between(tab, span_end(text)), line))
		return span_between(text.data, tab);
	return text;
}

// What --visualize-jumps draws with.
#define JUMP_ARROWS " |/\\->+X,'"

// GNU puts a tab after the address. LLVM puts a space, then the raw bytes or only spaces.
static void parse_instruction(struct span text, struct objdump_line *line)
{
	line->is_llvm = !span_eat(&text, "\t");
	while (!line->is_llvm && text.size && span_find(SPAN(JUMP_ARROWS), text.data[0]))
		text = span_skip(text, 1);
	struct span rest = text;
	const struct span field = span_cut(&rest, '\t');
	if (is_raw_bytes(field, rest) ||
	    (line->is_llvm && rest.size && count_hex_digits(span_trim(field))))
		text = rest;
	else if (line->is_llvm)
		return;
	line->text = span_trim(cut_relocation(text, line));
	if (line->text.size)
		line->kind = OBJDUMP_INSTRUCTION;
}

static void parse_heading(struct span text, struct objdump_line *line)
{
	const char *format = span_search(text, SPAN("file format "));
	if (span_eat(&text, "Disassembly of section ") && span_eat_suffix(&text, ":")) {
		line->kind = OBJDUMP_SECTION;
		line->text = text;
	} else if (format && span_ends(span_trim(span_between(text.data, format)), ":")) {
		text = span_between(format + strlen("file format "), span_end(text));
		line->text = span_word(&text);
		line->kind = text.size ? OBJDUMP_OTHER : OBJDUMP_FILE;
	}
}

struct objdump_line objdump_parse_line(struct span text)
{
	// Addresses are padded to at least this, unlike an assembler's labels in source text.
	enum { ADDRESS_WIDTH_MIN = 4 };
	struct objdump_line line = { 0 };
	struct span rest = text;
	while (span_eat(&rest, " "))
		;
	const bool has_address =
		eat_hex(&rest, &line.address) && text.size - rest.size >= ADDRESS_WIDTH_MIN;
	if (span_starts(text, "\t") && parse_relocation(text, &line)) {
		line.kind = OBJDUMP_RELOCATION;
	} else if (has_address && span_eat(&rest, " <")) {
		// -F adds a remark before the colon.
		const char *close = span_find_last(rest, '>');
		line.kind =
			close && span_ends(span_trim(rest), ":") ? OBJDUMP_SYMBOL : OBJDUMP_OTHER;
		line.text = span_between(rest.data, close ? close : rest.data);
	} else {
		if (has_address && span_eat(&rest, ":"))
			parse_instruction(rest, &line);
		if (line.kind == OBJDUMP_OTHER)
			parse_heading(text, &line);
	}
	return line;
}
