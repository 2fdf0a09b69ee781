// The versions of dynamic symbols.
#pragma once

#include "elf/file.h"
#include "symbols/symtab.h"

struct elf_version {
	struct span name;
	bool is_defined_here;
};

// An all-zero one gives no symbol a version.
struct elf_versions {
	Elf_Data *of_symbols;
	struct elf_version *versions; // by number
	size_t count, capacity;
};

struct error *elf_versions_init(struct elf_versions *versions, const struct elf_file *file);
void elf_versions_deinit(struct elf_versions *versions);

// Appends @VERSION, or @@VERSION for the default one, to the name of dynamic symbol `index`.
struct error *elf_versions_append(const struct elf_versions *versions, size_t index,
				  struct arena *strings, struct symbol *symbol);
