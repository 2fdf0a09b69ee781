// Relocations, found by the place that they change.
#pragma once

#include "base/sort.h"
#include "elf/file.h"

struct elf_relocation {
	uint64_t addend;
	bool has_addend; // otherwise it is at the place
	bool has_symbol;
	GElf_Sym symbol;
	uint32_t section; // the symbol's, or 0
	struct span symbol_name;
};

// An all-zero one is empty.
struct elf_relocations {
	const struct elf_file *file;
	// By place. A value is a section's number in the high half, and an entry's in the low.
	struct sort_item *items;
	size_t count, capacity;
};

// Those that the loader applies or, in an object file, those of one `section`. Only places from
// `low` to `high` count.
struct error *elf_relocations_init(struct elf_relocations *relocations, const struct elf_file *file,
				   const struct elf_section *section, uint64_t low, uint64_t high);
void elf_relocations_deinit(struct elf_relocations *relocations);
// Several may change one place. Both fail if the symbol cannot be read.
bool elf_relocation_numbered(const struct elf_relocations *relocations, size_t item,
			     struct elf_relocation *relocation);
bool elf_relocation_at(const struct elf_relocations *relocations, uint64_t place,
		       struct elf_relocation *relocation);
