#include "symbols/interner.h"

static struct error *add_name(const struct interner *interner, struct symtab *table,
			      struct span name, uint32_t *number)
{
	TRY(arena_copy(&table->strings, name, &name));
	return interner->kind == INTERN_MODULES ?
		       symtab_add_module(table, name, number) :
		       symtab_add_section(table, name, (struct section_bounds){ 0 }, number);
}

struct error *intern(struct interner *interner, struct symtab *table, struct span name,
		     uint32_t *number)
{
	*number = 0;
	if (!name.size)
		return NULL;
	if (!span_equal(name, interner->latest)) {
		uint32_t entry;
		bool added;
		interner->seen.value_size = sizeof(*number);
		TRY(dict_add(&interner->seen, name, &entry, &added));
		uint32_t *known = dict_value(&interner->seen, entry);
		if (added)
			TRY(add_name(interner, table, name, known));
		interner->latest = interner->seen.keys[entry];
		interner->latest_number = *known;
	}
	*number = interner->latest_number;
	return NULL;
}
