// A file with code, and all that helps to read it. Once open, any thread may consult it.
#pragma once

#include "annotate/source_lines.h"
#include "base/dict.h"
#include "elf/file.h"
#include "object/object.h"
#include "symbols/lookup.h"

// A run of sorted items.
struct item_run {
	const struct sort_item *items;
	size_t count;
};

// An executable section; in a file without sections, a segment.
struct region {
	struct span section; // by which to look up symbols
	uint64_t start;
	struct span bytes;
	// From an address to the letter of its mapping symbol.
	struct item_run marks;
	struct relocation *relocations; // by place
	size_t relocation_count;
};

// An all-zero one is closed.
struct program {
	struct object *object, *debug;
	const struct elf_file *elf; // all zero for a flat image
	const struct arch *arch;
	struct arch_encoding encoding; // in the mode of most functions
	struct symtab table;
	struct symbol_lookup *lookup;
	struct source_lines *lines; // NULL unless asked for

	// None in a flat kernel image or in kcore. By address, unless each counts from 0.
	struct region *regions;
	size_t region_count;
	// By section number, where each counts from 0.
	struct region **region_of_section;
	struct dict region_of_name;
	struct sort_item *marks;

	// From the address of a word that the loader fills to its name, SYMBOL@got.
	struct dict slots;
};

// Takes over both objects; `debug` may be NULL. `arch` is for a file that does not say. The caller
// adds the file's name to an error, and closes the program even then.
struct error *program_init(struct program *program, struct object *object, struct object *debug,
			   const struct arch *arch);
void program_deinit(struct program *program);

// NULL if there is none.
const struct region *program_region(const struct program *program, struct span section,
				    uint64_t address);
// From `address` to the end of what holds it; empty if that is not code.
struct span program_code(const struct program *program, struct span section, uint64_t address);
// Names the place's address, if a symbol covers it.
void program_name(const struct program *program, struct span section, struct place *place);
