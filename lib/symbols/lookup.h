// From an address to the one symbol that names it. Once built, any thread may ask.
#pragma once

#include "symbols/symtab.h"

struct symbol_match {
	const struct symbol *symbol; // NULL if nothing covers the address
	// The symbol's own size or, where it has none, the distance to where it must end.
	uint64_t size;
	// An ELF symbol without a size. Kernel tables never have sizes, so theirs are not guesses.
	bool is_guessed;
};

struct symbol_lookup;

// `table` must outlive the lookup.
struct error *symbol_lookup_create(const struct symtab *table, struct symbol_lookup **lookup);
void symbol_lookup_destroy(struct symbol_lookup *lookup);
DEFINE_AUTO(symbol_lookup)

struct symbol_match symbol_lookup_find(const struct symbol_lookup *lookup, uint64_t address);
// For object files and modules, where every section starts at address 0; there, no section means
// .text. Other tables ignore `section`.
struct symbol_match symbol_lookup_find_in(const struct symbol_lookup *lookup, struct span section,
					  uint64_t address);

// Where each symbol shows: the stretches of addresses from number 0 up, in a table without
// relative sections. `symbol` is NULL in a gap. False past the last.
struct symbol_stretch {
	const struct symbol *symbol;
	uint64_t start, end;
};

bool symbol_lookup_stretch(const struct symbol_lookup *lookup, size_t number,
			   struct symbol_stretch *stretch);

// The size of one of the table's symbols: its own, or else that of the match that starts at its
// address. 0 for labels and for markers that name nothing.
uint64_t symbol_lookup_size(const struct symbol_lookup *lookup, const struct symbol *symbol);
