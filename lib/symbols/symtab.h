// The symbols of one file.
#pragma once

#include "base/arena.h"
#include "base/memory.h"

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
};

// Names may point into the file, so a table must not outlive the object it came from.
// An all-zero table is empty.
struct symtab {
	struct symbol *symbols;
	size_t count, capacity;
	// Entry 0 of each is the empty name.
	struct span *sections, *modules;
	size_t section_count, module_count;
	bool is_kernel;
	// kallsyms as an unprivileged reader sees it: every address is 0.
	bool is_hidden;
	struct arena strings;
};

void symtab_deinit(struct symtab *table);

static inline struct span symbol_name(const struct symbol *symbol)
{
	return (struct span){ symbol->name, symbol->name_size };
}

// The first symbol of that name in `module` (empty for none), or NULL. Walks the table.
const struct symbol *symtab_find(const struct symtab *table, struct span name, struct span module);
