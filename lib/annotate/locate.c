#include "annotate/locate.h"

#include "symbols/names.h"

void locator_deinit(struct locator *locator)
{
	dict_deinit(&locator->names);
	free(locator->next);
}

static struct error *index_names(struct locator *locator)
{
	const struct symtab *table = &locator->program->table;
	locator->names = DICT_OF(uint32_t);
	TRY(ALLOCATE(locator->next, table->count));
	for (size_t i = table->count; i--;) {
		if (!symbol_type_is_code(table->symbols[i].type))
			continue;
		uint32_t entry;
		TRY(dict_add(&locator->names, symbol_name(&table->symbols[i]), &entry, NULL));
		uint32_t *first = dict_value(&locator->names, entry);
		locator->next[i] = *first;
		*first = (uint32_t)i + 1;
	}
	return NULL;
}

struct error *locator_next_named(struct locator *locator, struct span name,
				 const struct symbol **symbol)
{
	const struct symbol *symbols = locator->program->table.symbols;
	if (!locator->next)
		TRY(index_names(locator));
	uint32_t number;
	if (*symbol) {
		number = locator->next[*symbol - symbols];
	} else {
		const uint32_t entry = dict_find(&locator->names, name_without_version(name));
		number = entry == DICT_ABSENT ? 0 : *(uint32_t *)dict_value(&locator->names, entry);
	}
	*symbol = number ? &symbols[number - 1] : NULL;
	return NULL;
}

struct wanted wanted_symbol(const struct program *program, const struct symbol *symbol)
{
	return (struct wanted){ .name = symbol_name(symbol),
				.section = program->table.sections[symbol->section],
				.start = symbol->address,
				.size = symbol->size };
}

struct error *locator_confirm(struct locator *locator, bool may_move, struct wanted *wanted,
			      bool *is_found)
{
	const struct program *program = locator->program;
	const struct symbol *there =
		symbol_lookup_find_in(program->lookup, wanted->section, wanted->start).symbol;
	*is_found = there && there->address == wanted->start &&
		    span_equal(symbol_name(there), wanted->name);
	if (*is_found)
		return NULL;

	// Of several with one name, the right one has moved as far as its neighbours.
	const struct symbol *symbol = NULL, *last = NULL, *slid = NULL;
	size_t count = 0;
	for (;; count++, last = symbol) {
		TRY(locator_next_named(locator, wanted->name, &symbol));
		if (!symbol)
			break;
		*is_found |= symbol->address == wanted->start;
		slid = symbol->address + locator->slide == wanted->start ? symbol : slid;
	}
	// A stripped file cannot contradict a name from its debug file.
	*is_found |= !count && !there;
	const struct symbol *moved = count == 1 ? last : slid;
	if (*is_found || !may_move || !moved)
		return NULL;
	locator->slide = wanted->start - moved->address;
	*wanted = wanted_symbol(program, moved);
	*is_found = true;
	return NULL;
}

struct function locate_function(const struct program *program, const struct wanted *wanted)
{
	uint64_t size = wanted->size;
	if (!size) {
		const struct symbol_match match =
			symbol_lookup_find_in(program->lookup, wanted->section, wanted->start);
		size = match.symbol ? match.size - (wanted->start - match.symbol->address) : 0;
	}
	const struct span code = program_code(program, wanted->section, wanted->start);
	return (struct function){
		.heading = { .name = wanted->name, .start = wanted->start },
		.program = program,
		.region = program_region(program, wanted->section, wanted->start),
		.address = wanted->start,
		.code = span_head(code, (size_t)MIN(size, code.size)),
	};
}
