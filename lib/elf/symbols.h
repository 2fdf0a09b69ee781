// An ELF symbol table, with the letters that nm gives.
#pragma once

#include "elf/file.h"
#include "symbols/symtab.h"

struct elf_symbol_source {
	const struct elf_file *file;
	// The file that is loaded. It differs where `file` is a debug file, which has no contents.
	const struct elf_file *image;
	uint32_t type; // SHT_SYMTAB or SHT_DYNSYM
	// What elf_add_sections() returned for `image`.
	uint32_t first_section;
	uint32_t module;
	bool with_versions;
	bool keep_descriptors;
};

// Section i of the file becomes first + i of the table.
struct error *elf_add_sections(const struct elf_file *file, struct symtab *table, uint32_t *first);

// Appends all but the symbols of files and sections. A file without such a table adds nothing.
struct error *elf_add_symbols(const struct elf_symbol_source *source, struct symtab *table);
