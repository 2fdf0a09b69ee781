// Lookups in random tables of nested and overlapping symbols agree with a search of every symbol,
// and with lookups in the table's own rows read back in another order.
#include "property.h"
#include "symbols/lookup.h"
#include "symbols/text.h"
#include "symbols/tsv.h"

enum { SPACE = 300, SYMBOLS = 40 };

static void fill(struct symtab *table, bool all_sized)
{
	static const char *const names[] = {
		"f", "_f", "long_name", "__pfx_g", "$x", "_etext", "g"
	};
	uint32_t section;
	CHECK(!symtab_prepare(table));
	CHECK(!symtab_add_section(table, SPAN(".text"), (struct section_bounds){ 0, SPACE - 20 },
				  &section));
	table->is_user = true;
	for (size_t left = 1 + random_below(SYMBOLS); left; left--) {
		const char *name = names[random_below(all_sized ? 3 : COUNT_OF(names))];
		const struct symbol symbol = {
			.address = all_sized ? left * 7 % 41 * 6 : random_below(SPACE / 8) * 8,
			.size = all_sized || random_below(2) ? 1 + random_below(60) : 0,
			.name = name,
			.name_size = (uint32_t)strlen(name),
			.section = section,
			.type = "TtW"[random_below(3)],
		};
		CHECK(!symtab_add(table, &symbol));
	}
}

// The innermost symbol or, in a JIT map, the last.
static void check_against_search(bool is_chronological)
{
	CLEANUP(symtab_deinit) struct symtab table = { .is_chronological = is_chronological };
	fill(&table, true);
	AUTO(symbol_lookup) *lookup = NULL;
	CHECK(!symbol_lookup_create(&table, &lookup));
	for (uint64_t address = 0; address < SPACE; address++) {
		const struct symbol *expected = NULL;
		for (const struct symbol *symbol = table.symbols;
		     symbol < table.symbols + table.count; symbol++)
			if (address - symbol->address < symbol->size &&
			    (is_chronological || !expected || symbol->address > expected->address))
				expected = symbol;
		CHECK(symbol_lookup_find(lookup, address).symbol == expected);
	}
}

static void check_through_rows(void)
{
	CLEANUP(symtab_deinit) struct symtab table = { 0 };
	CLEANUP(symtab_deinit) struct symtab copy = { 0 };
	CLEANUP(buffer_deinit) struct buffer rows = { 0 };
	fill(&table, false);
	CHECK(!symtab_put_tsv(&table, &rows));
	CHECK(!symtab_read_text(buffer_span(&rows), "rows", &copy));
	for (size_t i = 1; i < copy.count; i++) {
		const struct symbol moved = copy.symbols[i];
		const size_t other = random_below(i + 1);
		copy.symbols[i] = copy.symbols[other];
		copy.symbols[other] = moved;
	}
	AUTO(symbol_lookup) *direct = NULL;
	AUTO(symbol_lookup) *indirect = NULL;
	CHECK(!symbol_lookup_create(&table, &direct) && !symbol_lookup_create(&copy, &indirect));
	for (uint64_t address = 0; address < SPACE; address++) {
		const struct symbol_match a = symbol_lookup_find(direct, address);
		const struct symbol_match b = symbol_lookup_find(indirect, address);
		CHECK(!a.symbol == !b.symbol && a.size == b.size && a.is_guessed == b.is_guessed);
		if (!a.symbol || !b.symbol)
			continue;
		CHECK(span_equal(symbol_name(a.symbol), symbol_name(b.symbol)));
		CHECK(address - a.symbol->address < a.size && a.is_guessed == !a.symbol->size);
		CHECK(a.symbol->name[0] != '$' && (a.symbol->size || address < SPACE - 20));
	}
}

int main(int argc, char **argv)
{
	seed_from_arguments(argc, argv);
	for (size_t round = 0; round < 1000; round++) {
		check_against_search(round % 2);
		check_through_rows();
	}
	return EXIT_SUCCESS;
}
