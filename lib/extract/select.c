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

// Rows have no order in time: the one that starts later shows. That is right for JIT code unless an
// entry's start was overwritten, so of such an entry only what is left becomes rows.
static struct error *cut_overwritten(struct symtab *table)
{
	AUTO(symbol_lookup) *lookup = NULL;
	TRY(symbol_lookup_create(table, &lookup));
	CLEANUP(symtab_deinit) struct symtab left = { 0 };
	struct symbol_stretch stretch;
	for (size_t i = 0; symbol_lookup_stretch(lookup, i, &stretch); i++) {
		if (!stretch.symbol)
			continue;
		struct symbol row = *stretch.symbol;
		if (symbol_lookup_find(lookup, row.address).symbol != stretch.symbol) {
			row.address = stretch.start;
			row.size = stretch.end - stretch.start;
		}
		if (row.address == stretch.start)
			TRY(symtab_add(&left, &row));
	}
	table->count = 0;
	for (size_t i = 0; i < left.count; i++)
		TRY(symtab_add(table, &left.symbols[i]));
	return NULL;
}

struct error *select_symbols(const struct object *object, const struct extract_options *options,
			     struct symtab *table, struct selection *selection)
{
	if (options->infer_sizes)
		TRY(infer_sizes(table));
	if (options->for_resolve && table->is_chronological)
		TRY(cut_overwritten(table));
	if (options->for_resolve) {
		object_trim_symbols(object, table);
		TRY(add_section_rows(table));
	}
	TRY(ALLOCATE_UNSET(selection->rows, table->count));
	for (size_t i = 0; i < table->count; i++)
		if (is_wanted(&table->symbols[i], options))
			selection->rows[selection->count++] =
				(struct sort_item){ table->symbols[i].address, i };
	return options->table_order ? NULL : sort_by_address(selection->rows, selection->count);
}
