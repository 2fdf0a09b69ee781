// The entries of a symbol table, read in place. libelf would copy a table of the other byte order,
// and cost a call for each entry.
#pragma once

#include "elf/file.h"

struct elf_entries {
	const struct elf_file *file;
	struct span bytes, extended_indices, strings;
	size_t count;
};

struct elf_entry {
	GElf_Sym symbol;
	// One of the file's, even where st_shndx is too small for it; 0 if it is in none.
	uint32_t section;
};

struct error *elf_entries_init(struct elf_entries *entries, const struct elf_file *file,
			       const struct elf_section *section);

#define ELF_SYMBOL_AT(type, place, order)                                        \
	((GElf_Sym){                                                             \
		.st_name = load_u32((place) + offsetof(type, st_name), order),   \
		.st_info = (uint8_t)(place)[offsetof(type, st_info)],            \
		.st_other = (uint8_t)(place)[offsetof(type, st_other)],          \
		.st_shndx = load_u16((place) + offsetof(type, st_shndx), order), \
		.st_value = load_word((place) + offsetof(type, st_value),        \
				      sizeof((type){ 0 }.st_value), order),      \
		.st_size = load_word((place) + offsetof(type, st_size),          \
				     sizeof((type){ 0 }.st_size), order),        \
	})

// `index` is below the count.
static inline struct elf_entry elf_entry_at(const struct elf_entries *entries, size_t index)
{
	const struct target target = entries->file->target;
	const char *table = entries->bytes.data;
	const GElf_Sym symbol =
		target.is_64 ?
			ELF_SYMBOL_AT(Elf64_Sym, table + index * sizeof(Elf64_Sym), target.order) :
			ELF_SYMBOL_AT(Elf32_Sym, table + index * sizeof(Elf32_Sym), target.order);
	uint32_t section = symbol.st_shndx < SHN_LORESERVE ? symbol.st_shndx : 0;
	if (symbol.st_shndx == SHN_XINDEX &&
	    index < entries->extended_indices.size / sizeof(section))
		section = load_u32(entries->extended_indices.data + index * sizeof(section),
				   target.order);
	return (struct elf_entry){ symbol, section < entries->file->section_count ? section : 0 };
}
