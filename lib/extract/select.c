#include "extract/select.h"

#include "symbols/lookup.h"
#include "symbols/names.h"
#include "symbols/tsv.h"

static struct error *infer_sizes(struct symtab *table)
{
	AUTO_FREE uint64_t *sizes = NULL;
	TRY(ALLOCATE(sizes, table->count));
	AUTO(symbol_lookup) *lookup = NULL;
	TRY(symbol_lookup_create(table, &lookup));
	for (size_t i = 0; i < table->count; i++)
		sizes[i] = symbol_lookup_size(lookup, &table->symbols[i]);
	for (size_t i = 0; i < table->count; i++)
		table->symbols[i].size = sizes[i];
	return NULL;
}

static struct error *add_section_rows(struct symtab *table)
{
	for (uint32_t section = 0; section < table->section_count; section++) {
		struct symbol row;
		if (symtab_section_row(table, section, &row))
			TRY(symtab_add(table, &row));
	}
	return NULL;
}

static bool is_external(char type)
{
	return (type >= 'A' && type <= 'Z' && type != 'N') || span_find(SPAN("iuvw"), type);
}

static bool is_wanted(const struct symbol *symbol, const struct extract_options *options)
{
	const struct span name = symbol_name(symbol);
	if (!options->all && !!(symbol->flags & SYMBOL_UNDEFINED) != options->only_undefined)
		return false;
	if (options->only_functions &&
	    (!(symbol->flags & SYMBOL_FUNCTION) || name_is_label(name) || name_is_padding(name)))
		return false;
	if (options->only_external && !is_external(symbol->type))
		return false;
	if (options->no_special)
		return !name_is_label(name) && !name_is_padding(name);
	return options->all || !(symbol->flags & SYMBOL_SPECIAL);
}

// Rows have no order in time, so code that a JIT has since overwritten would get its name back.
static struct error *drop_replaced(const struct symtab *table, struct selection *selection)
{
	AUTO(symbol_lookup) *lookup = NULL;
	TRY(symbol_lookup_create(table, &lookup));
	size_t kept = 0;
	for (size_t i = 0; i < selection->count; i++) {
		const struct sort_item row = selection->rows[i];
		if (symbol_lookup_find(lookup, row.key).symbol == &table->symbols[row.value])
			selection->rows[kept++] = row;
	}
	selection->count = kept;
	return NULL;
}

struct error *select_symbols(const struct object *object, const struct extract_options *options,
			     struct symtab *table, struct selection *selection)
{
	if (options->infer_sizes)
		TRY(infer_sizes(table));
	if (options->for_resolve) {
		object_trim_symbols(object, table);
		TRY(add_section_rows(table));
	}
	TRY(ALLOCATE(selection->rows, table->count));
	for (size_t i = 0; i < table->count; i++)
		if (is_wanted(&table->symbols[i], options))
			selection->rows[selection->count++] =
				(struct sort_item){ table->symbols[i].address, i };
	if (options->for_resolve && table->is_chronological)
		TRY(drop_replaced(table, selection));
	return options->table_order ? NULL : sort_by_address(selection->rows, selection->count);
}
