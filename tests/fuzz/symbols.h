// What the fuzz targets for symbol tables share.
#pragma once

#include "symbols/lookup.h"
#include "symbols/tsv.h"
#include "target.h"

// Every name can be read, and whatever a lookup finds covers the address.
static inline void check_symbols(const struct symtab *table)
{
	CLEANUP(buffer_deinit) struct buffer rows = { 0 };
	AUTO(symbol_lookup) *lookup = NULL;
	if (symtab_put_tsv(table, &rows) || symbol_lookup_create(table, &lookup))
		abort();
	for (size_t i = 0; i < table->count; i++) {
		const struct symbol *symbol = &table->symbols[i];
		const uint64_t address = symbol->address + i % 3;
		const struct symbol_match match =
			symbol_lookup_find_in(lookup, table->sections[symbol->section], address);
		if (match.symbol && address - match.symbol->address >= match.size)
			abort();
	}
}
