#include "symbols/lookup.h"

#include "base/bytes.h"
#include "base/dict.h"
#include "symbols/names.h"
#include "symbols/ranges.h"

enum {
	PAGE = 4096,
	FETCH_AHEAD = 16,
	// No function of a module is this long: the module's next symbol lies in another block.
	MODULE_GAP = 1 << 20,
};

// The ranges of one section, or of a whole table.
struct run {
	size_t first, limit;
};

struct symbol_lookup {
	const struct symtab *table;
	struct ranges ranges;
	struct run whole;
	// Where addresses are relative: a run for each section, and section numbers by name.
	struct run *section_runs;
	struct dict section_numbers;
	bool missing_sizes_are_guesses;
};

// The symbols that take part, by address. A value is an index into the table.
struct candidates {
	const struct symtab *table;
	const struct sort_item *items;
	size_t count;
};

static const struct symbol *candidate(const struct candidates *all, size_t index)
{
	return &all->table->symbols[all->items[index].value];
}

static bool takes_part(const struct symtab *table, const struct symbol *symbol)
{
	return symbol->name_size && symbol_has_place_in_memory(table, symbol) &&
	       (table->is_chronological || !name_is_label(symbol_name(symbol)));
}

static struct error *choose_candidates(struct symbol_lookup *lookup, struct sort_item *items,
				       size_t *count)
{
	const struct symtab *table = lookup->table;
	lookup->missing_sizes_are_guesses = table->is_user;
	for (size_t i = 0; i < table->count && !table->is_hidden; i++) {
		const struct symbol *symbol = &table->symbols[i];
		// Only tables made from ELF files have either.
		lookup->missing_sizes_are_guesses |=
			symbol->size || (symbol->flags & SYMBOL_UNDEFINED && !table->is_kernel);
		if (takes_part(table, symbol))
			items[(*count)++] = (struct sort_item){ symbol->address, i };
	}
	return sort_by_address(items, *count);
}

// Where a symbol without a size must end. `next` is NULL for the last.
static uint64_t inferred_end(const struct symtab *table, const struct symbol *symbol,
			     const struct symbol *next)
{
	const uint64_t limit = next ? next->address : UINT64_MAX;
	const struct section_bounds bounds = table->section_bounds[symbol->section];
	if (bounds.size)
		return MIN(limit, bounds.start + bounds.size);
	// Its section ends who knows where, and stubs without symbols may follow.
	if (table->is_user && symbol->section && (!next || next->section != symbol->section))
		return symbol->address + (symbol->address < limit);
	if (next && next->module == symbol->module &&
	    (!symbol->module || limit - symbol->address < MODULE_GAP))
		return limit;
	const uint64_t page_end = align_up(symbol->address + PAGE, PAGE);
	return page_end > symbol->address ? MIN(limit, page_end) : limit;
}

static uint32_t number_of(const struct symbol_lookup *lookup, const struct symbol *symbol)
{
	return (uint32_t)(symbol - lookup->table->symbols);
}

static uint64_t own_end(const struct symbol *symbol)
{
	return symbol->address + MIN(symbol->size, UINT64_MAX - symbol->address);
}

static struct error *add_sized(struct symbol_lookup *lookup, const struct symbol *symbol,
			       size_t priority)
{
	const struct extent extent = { own_end(symbol), number_of(lookup, symbol),
				       (uint32_t)priority };
	return ranges_add(&lookup->ranges, symbol->address, extent);
}

// Candidates `first` up to `limit` share an address. What starts later shows above them.
static struct error *add_aliases(struct symbol_lookup *lookup, const struct candidates *all,
				 size_t first, size_t limit)
{
	const struct symbol *best = candidate(all, first), *longest = best;
	for (size_t i = first + 1; i < limit; i++) {
		const struct symbol *alias = candidate(all, i);
		if (symbol_is_preferred(alias, best))
			best = alias;
		if (alias->size > longest->size || (alias->size && alias->size == longest->size &&
						    symbol_is_preferred(alias, longest)))
			longest = alias;
	}
	const struct symbol *next = limit < all->count ? candidate(all, limit) : NULL;
	struct ranges *ranges = &lookup->ranges;
	if (ranges->open_count && ranges_advance(ranges, best->address)) {
		if (!best->size || name_is_padding(symbol_name(best)))
			return NULL;
	} else if (!best->size) {
		if (!name_is_end_marker(symbol_name(best)))
			ranges_add_alone(ranges, best->address,
					 inferred_end(lookup->table, best, next),
					 number_of(lookup, best));
		return NULL;
	} else if (longest->size == best->size && next && own_end(best) <= next->address) {
		ranges_add_alone(ranges, best->address, own_end(best), number_of(lookup, best));
		return NULL;
	}
	if (longest->size > best->size)
		TRY(add_sized(lookup, longest, first));
	return add_sized(lookup, best, limit - 1);
}

static struct error *add_run(struct symbol_lookup *lookup, const struct candidates *all,
			     struct run *run)
{
	run->first = lookup->ranges.count;
	for (size_t first = 0, limit; first < all->count; first = limit) {
		const struct symbol *symbol = candidate(all, first);
		limit = first + 1;
		if (all->table->is_chronological) {
			ranges_advance(&lookup->ranges, symbol->address);
			TRY(add_sized(lookup, symbol, all->items[first].value));
			continue;
		}
		while (limit < all->count && candidate(all, limit)->address == symbol->address)
			limit++;
		// Address order jumps about in an ELF file's table.
		if (limit + FETCH_AHEAD < all->count)
			__builtin_prefetch(candidate(all, limit + FETCH_AHEAD));
		TRY(add_aliases(lookup, all, first, limit));
	}
	run->limit = ranges_end_run(&lookup->ranges);
	return NULL;
}

// Of sections that share a name, the first counts.
static struct error *add_sections(struct symbol_lookup *lookup, struct sort_item *items,
				  size_t count)
{
	const struct symtab *table = lookup->table;
	TRY(ALLOCATE(lookup->section_runs, table->section_count));
	for (size_t i = 0; i < count; i++)
		items[i].key = table->symbols[items[i].value].section;
	TRY(sort_by_key(items, count));
	for (size_t first = 0, limit; first < count; first = limit) {
		for (limit = first + 1; limit < count && items[limit].key == items[first].key;)
			limit++;
		const uint32_t section = (uint32_t)items[first].key;
		TRY(add_run(lookup, &(struct candidates){ table, items + first, limit - first },
			    &lookup->section_runs[section]));
		uint32_t entry;
		bool added;
		TRY(dict_add(&lookup->section_numbers, table->sections[section], &entry, &added));
		if (added)
			*(uint32_t *)dict_value(&lookup->section_numbers, entry) = section;
	}
	return NULL;
}

// System.map shows per-CPU offsets as data below the kernel's code.
static void skip_per_cpu_offsets(struct candidates *all)
{
	for (size_t i = 0; i < all->count; i++) {
		if (symbol_type_is_code(candidate(all, i)->type)) {
			all->items += i;
			all->count -= i;
			return;
		}
	}
}

struct error *symbol_lookup_create(const struct symtab *table, struct symbol_lookup **lookup)
{
	AUTO(symbol_lookup) *created = NULL;
	TRY(ALLOCATE(created, 1));
	created->table = table;
	created->section_numbers = DICT_OF(uint32_t);

	AUTO_FREE struct sort_item *items = NULL;
	TRY(ALLOCATE_UNSET(items, table->count));
	struct candidates all = { .table = table, .items = items };
	TRY(choose_candidates(created, items, &all.count));
	TRY(ranges_init(&created->ranges, all.count));
	if (table->is_relative) {
		TRY(add_sections(created, items, all.count));
	} else {
		if (table->is_kernel)
			skip_per_cpu_offsets(&all);
		TRY(add_run(created, &all, &created->whole));
		TRY(ranges_add_guide(&created->ranges));
	}
	*lookup = TAKE(created);
	return NULL;
}

void symbol_lookup_destroy(struct symbol_lookup *lookup)
{
	ranges_deinit(&lookup->ranges);
	free(lookup->section_runs);
	dict_deinit(&lookup->section_numbers);
	free(lookup);
}

static struct symbol_match find_in_run(const struct symbol_lookup *lookup, struct run run,
				       uint64_t address)
{
	const size_t range = ranges_find(&lookup->ranges, run.first, run.limit, address);
	if (range == run.limit)
		return (struct symbol_match){ 0 };
	const struct symbol *symbol = &lookup->table->symbols[lookup->ranges.owners[range]];
	if (symbol->size)
		return (struct symbol_match){ .symbol = symbol, .size = symbol->size };
	// Nothing nests in a symbol without a size, so it has this one range.
	return (struct symbol_match){ .symbol = symbol,
				      .size = lookup->ranges.starts[range + 1] - symbol->address,
				      .is_guessed = lookup->missing_sizes_are_guesses };
}

struct symbol_match symbol_lookup_find(const struct symbol_lookup *lookup, uint64_t address)
{
	return symbol_lookup_find_in(lookup, SPAN(""), address);
}

struct symbol_match symbol_lookup_find_in(const struct symbol_lookup *lookup, struct span section,
					  uint64_t address)
{
	if (!lookup->table->is_relative)
		return find_in_run(lookup, lookup->whole, address);
	const uint32_t entry =
		dict_find(&lookup->section_numbers, section.size ? section : SPAN(".text"));
	if (entry == DICT_ABSENT)
		return (struct symbol_match){ 0 };
	const uint32_t *number = dict_value(&lookup->section_numbers, entry);
	return find_in_run(lookup, lookup->section_runs[*number], address);
}

bool symbol_lookup_stretch(const struct symbol_lookup *lookup, size_t number,
			   struct symbol_stretch *stretch)
{
	const struct ranges *ranges = &lookup->ranges;
	if (number + 1 >= lookup->whole.limit)
		return false;
	const uint32_t owner = ranges->owners[number];
	*stretch =
		(struct symbol_stretch){ owner == NO_OWNER ? NULL : &lookup->table->symbols[owner],
					 ranges->starts[number], ranges->starts[number + 1] };
	return true;
}

uint64_t symbol_lookup_size(const struct symbol_lookup *lookup, const struct symbol *symbol)
{
	const struct symtab *table = lookup->table;
	if (symbol->size || !takes_part(table, symbol) || name_is_end_marker(symbol_name(symbol)))
		return symbol->size;
	const struct symbol_match match = find_in_run(
		lookup, table->is_relative ? lookup->section_runs[symbol->section] : lookup->whole,
		symbol->address);
	return match.symbol && match.symbol->address == symbol->address ? match.size : 0;
}
