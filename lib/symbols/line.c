#include "symbols/line.h"

#include "base/number.h"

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
