#include "symbols/symtab.h"

#include "base/bytes.h"
#include "base/pages.h"

// Symbols, sections and modules are numbered in 32 bits.
static const size_t ENTRY_LIMIT = INT32_MAX;

struct error *symtab_prepare(struct symtab *table)
{
	if (table->section_count)
		return NULL;
	uint32_t first;
	TRY(symtab_add_module(table, SPAN(""), &first));
	return symtab_add_section(table, SPAN(""), (struct section_bounds){ 0 }, &first);
}

void symtab_deinit(struct symtab *table)
{
	free(table->symbols);
	free(table->sections);
	free(table->section_bounds);
	free(table->modules);
	arena_deinit(&table->strings);
	*table = (struct symtab){ 0 };
}

struct error *symtab_add_section(struct symtab *table, struct span name,
				 struct section_bounds bounds, uint32_t *section)
{
	TRY(GROW(table->sections, table->section_capacity, table->section_count + 1));
	TRY(GROW(table->section_bounds, table->bounds_capacity, table->section_count + 1));
	*section = (uint32_t)table->section_count++;
	table->sections[*section] = name;
	table->section_bounds[*section] = bounds;
	return NULL;
}

struct error *symtab_add_module(struct symtab *table, struct span name, uint32_t *module)
{
	TRY(GROW(table->modules, table->module_capacity, table->module_count + 1));
	*module = (uint32_t)table->module_count++;
	table->modules[*module] = name;
	return NULL;
}

struct error *symtab_reserve(struct symtab *table, size_t extra)
{
	if (extra > ENTRY_LIMIT - table->count)
		return error_create("more than %zu symbols", ENTRY_LIMIT);
	if (table->count + extra <= table->capacity)
		return NULL;
	TRY(GROW(table->symbols, table->capacity, table->count + extra));
	prefer_huge_pages(table->symbols, table->capacity * sizeof(*table->symbols));
	return NULL;
}

const struct symbol *symtab_find(const struct symtab *table, struct span name, struct span module)
{
	for (size_t i = 0; i < table->count; i++) {
		const struct symbol *symbol = &table->symbols[i];
		if (span_equal(symbol_name(symbol), name) &&
		    span_equal(table->modules[symbol->module], module))
			return symbol;
	}
	return NULL;
}

// kallsyms is a long sorted run, then the modules in no order.
static struct error *sort_tail_and_merge(struct sort_item *items, size_t sorted, size_t count)
{
	size_t left = count - sorted;
	AUTO_FREE struct sort_item *tail = NULL;
	TRY(ALLOCATE(tail, left));
	memcpy(tail, items + sorted, left * sizeof(*tail));
	TRY(sort_by_key(tail, left));
	while (left) {
		const bool from_run = sorted && items[sorted - 1].key > tail[left - 1].key;
		items[--count] = from_run ? items[--sorted] : tail[--left];
	}
	return NULL;
}

static bool are_sign_extended(const struct sort_item *items, size_t count)
{
	for (size_t i = 0; i < count; i++)
		if ((uint64_t)sign_extend(items[i].key, 32) != items[i].key)
			return false;
	return true;
}

struct error *sort_by_address(struct sort_item *items, size_t count)
{
	size_t sorted = 1;
	while (sorted < count && items[sorted - 1].key <= items[sorted].key)
		sorted++;
	if (sorted >= count)
		return NULL;
	if (sorted > count / 2)
		return sort_tail_and_merge(items, sorted, count);
	if (!are_sign_extended(items, count))
		return sort_by_key(items, count);

	// A kernel at the top of memory with per-CPU symbols at 0 varies in all 64 bits, but the
	// low 32 have the same order and take half the passes.
	for (size_t i = 0; i < count; i++)
		items[i].key = (uint32_t)items[i].key;
	TRY(sort_by_key(items, count));
	for (size_t i = 0; i < count; i++)
		items[i].key = (uint64_t)sign_extend(items[i].key, 32);
	return NULL;
}

struct error *symbol_append(struct symbol *symbol, struct span separator, struct span suffix,
			    struct arena *strings)
{
	const size_t size = symbol->name_size + separator.size + suffix.size;
	char *name = size <= UINT32_MAX ? arena_allocate(strings, size) : NULL;
	if (!name)
		return error_no_memory();
	char *end = mempcpy(name, symbol->name, symbol->name_size);
	memcpy(mempcpy(end, separator.data, separator.size), suffix.data, suffix.size);
	symbol->name = name;
	symbol->name_size = (uint32_t)size;
	return NULL;
}
