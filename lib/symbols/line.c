#include "symbols/line.h"

#include "base/number.h"
#include "base/scan.h"

static bool set_name(struct symbol *symbol, struct span name)
{
	symbol->name = name.data;
	symbol->name_size = (uint32_t)name.size;
	return name.size;
}

// A tab comes before kallsyms's [module] and nm's source line. Copying from a terminal turns it
// into spaces, but a demangled name may end in [clone .cold].
static bool take_name(struct span rest, struct symbol *symbol, struct span *module)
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
		*module = rest;
	}
	return set_name(symbol, span_trim(name));
}

static bool is_type_word(struct span word)
{
	return word.size == 1 && is_symbol_type(word.data[0]);
}

bool parse_nm_line(struct span line, struct symbol *symbol, struct span *module)
{
	struct span word = span_word(&line);
	const bool is_undefined = word.size == 1 && span_find(SPAN("Uwv"), word.data[0]);
	*symbol = (struct symbol){ 0 };
	if (!is_undefined) {
		if (!parse_hex(word, &symbol->address))
			return false;
		word = span_word(&line);
		if (!is_type_word(word) && parse_hex(word, &symbol->size))
			word = span_word(&line);
	}
	if (!is_type_word(word))
		return false;
	symbol->type = word.data[0];
	symbol->flags = is_undefined ? SYMBOL_UNDEFINED : symbol_flags_of_type(symbol->type);
	return take_name(line, symbol, module);
}

bool parse_jit_line(struct span line, struct symbol *symbol)
{
	*symbol = (struct symbol){ .type = 'T', .flags = SYMBOL_FUNCTION };
	return parse_hex(span_word(&line), &symbol->address) &&
	       parse_hex(span_word(&line), &symbol->size) && set_name(symbol, line);
}

static inline bool take_usual_line(struct span *text, struct symbol *symbol)
{
	enum { TYPE_AT = HEX_DIGITS + 1, NAME_AT = TYPE_AT + 2, LONGEST = 256 };
	const char *line = text->data;
	if (text->size < LONGEST + SCAN_WIDTH || line[TYPE_AT - 1] != ' ' ||
	    line[NAME_AT - 1] != ' ' || !is_symbol_type(line[TYPE_AT]))
		return false;
	size_t end = NAME_AT;
	uint32_t stops;
	while (!(stops = scan_mask(scan_load(line + end) <= ' ')) && end + SCAN_WIDTH < LONGEST)
		end += SCAN_WIDTH;
	end += (size_t)__builtin_ctz(stops | 1U << (SCAN_WIDTH - 1));
	if (line[end] != '\n' || end == NAME_AT)
		return false;
	*symbol = (struct symbol){ .name = line + NAME_AT,
				   .name_size = (uint32_t)(end - NAME_AT),
				   .type = line[TYPE_AT],
				   .flags = symbol_flags_of_type(line[TYPE_AT]) };
	if (!parse_hex((struct span){ line, HEX_DIGITS }, &symbol->address))
		return false;
	*text = span_between(line + end + 1, span_end(*text));
	return true;
}

size_t take_usual_lines(struct span *text, struct symbol *symbols, size_t room)
{
	struct span rest = *text;
	size_t count = 0;
	while (count < room && take_usual_line(&rest, &symbols[count]))
		count++;
	*text = rest;
	return count;
}
