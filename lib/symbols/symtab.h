// The symbols of one file.
#pragma once

#include <stdint.h>

#include "base/arena.h"
#include "base/memory.h"
#include "base/sort.h"

struct symbol {
	uint64_t address; // of the code itself: no instruction-set bit, no descriptor
	uint64_t size; // 0 if unknown
	const char *name; // followed by a NUL only by chance: use symbol_name()
	uint32_t name_size;
	uint32_t section; // into symtab.sections
	uint32_t module; // into symtab.modules
	char type; // nm's letter
	uint8_t flags;
};

enum symbol_flag {
	SYMBOL_FUNCTION = 1 << 0,
	// The value had one of the architecture's code_mode_bits set.
	SYMBOL_OTHER_CODE_MODE = 1 << 1,
	SYMBOL_UNDEFINED = 1 << 2,
	// A label in an ELF file that nm shows only with --special-syms.
	SYMBOL_SPECIAL = 1 << 3,
};

// Where a section lies. All zero if the source does not say.
struct section_bounds {
	uint64_t start, size;
};

// Names may point into the file, so a table must not outlive the object it came from.
// An all-zero table is empty.
struct symtab {
	struct symbol *symbols;
	size_t count, capacity;
	// Entry 0 of each is the empty name.
	struct span *sections, *modules;
	struct section_bounds *section_bounds;
	size_t section_count, module_count;
	size_t section_capacity, bounds_capacity, module_capacity;
	// Neither is set where the source does not show it.
	bool is_kernel, is_user;
	// kallsyms as an unprivileged reader sees it: every address is 0.
	bool is_hidden;
	// Addresses count from the start of each section.
	bool is_relative;
	// A JIT map: code is replaced as time goes on, so the last symbol for an address is right.
	bool is_chronological;
	struct arena strings;
};

// Gives an all-zero table its entries 0. Whatever fills a table calls this first.
struct error *symtab_prepare(struct symtab *table);
void symtab_deinit(struct symtab *table);

// The names are borrowed.
struct error *symtab_add_section(struct symtab *table, struct span name,
				 struct section_bounds bounds, uint32_t *section);
struct error *symtab_add_module(struct symtab *table, struct span name, uint32_t *module);
// Makes room for `extra` more symbols.
struct error *symtab_reserve(struct symtab *table, size_t extra);

static inline struct error *symtab_add(struct symtab *table, const struct symbol *symbol)
{
	if (table->count == table->capacity)
		TRY(symtab_reserve(table, 1));
	table->symbols[table->count++] = *symbol;
	return NULL;
}

static inline struct span symbol_name(const struct symbol *symbol)
{
	return (struct span){ symbol->name, symbol->name_size };
}

// Whether this can be one of nm's letters.
static inline bool is_symbol_type(char type)
{
	return ((type | 0x20) >= 'a' && (type | 0x20) <= 'z') || type == '?' || type == '-';
}

// Whether nm's letter stands for code.
static inline bool symbol_type_is_code(char type)
{
	return (type | 0x20) == 't' || (type | 0x20) == 'w' || type == 'i';
}

// All that a text table shows of a defined symbol's flags.
static inline uint8_t symbol_flags_of_type(char type)
{
	return symbol_type_is_code(type) ? SYMBOL_FUNCTION : 0;
}

// The first symbol of that name in `module` (empty for none), or NULL. Walks the table.
const struct symbol *symtab_find(const struct symtab *table, struct span name, struct span module);

// False for undefined and absolute symbols, thread-local and per-CPU offsets, common blocks, places
// in debug sections, and markers outside their section.
static inline bool symbol_has_place_in_memory(const struct symtab *table,
					      const struct symbol *symbol)
{
	const char letter = symbol->type | 0x20;
	if (symbol->flags & SYMBOL_UNDEFINED || letter == 'a' || letter == 'n' || letter == 'c')
		return false;
	const struct span section = table->sections[symbol->section];
	const struct section_bounds bounds = table->section_bounds[symbol->section];
	if (!symbol->size && bounds.size && symbol->address - bounds.start >= bounds.size)
		return false;
	return letter == 't' || !(span_starts(section, ".tbss") || span_starts(section, ".tdata") ||
				  span_starts(section, ".data..percpu"));
}

// Sorts items whose keys are addresses; fast for the shapes that symbol tables have.
struct error *sort_by_address(struct sort_item *items, size_t count);

// Renames the symbol, with memory from `strings`.
struct error *symbol_append(struct symbol *symbol, struct span separator, struct span suffix,
			    struct arena *strings);
