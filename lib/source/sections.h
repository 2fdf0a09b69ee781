// Walks an ELF file's sections as they are now. Unpacking and relocating DWARF change their
// headers, so the copies in a struct elf_file will not do.
#pragma once

#include <gelf.h>

#include "base/span.h"

// Start with only `elf` set.
struct section_walk {
	Elf *elf;
	Elf_Scn *section;
	GElf_Shdr header;
	struct span name;
};

static inline bool section_walk_next(struct section_walk *walk)
{
	size_t names;
	walk->section = elf_nextscn(walk->elf, walk->section);
	if (!walk->section || !gelf_getshdr(walk->section, &walk->header) ||
	    elf_getshdrstrndx(walk->elf, &names) != 0)
		return false;
	walk->name = span_of(elf_strptr(walk->elf, names, walk->header.sh_name));
	return true;
}

// "line" for .debug_line and its older compressed form; empty for a section without DWARF.
static inline struct span dwarf_section_kind(struct span name)
{
	return span_eat(&name, ".debug_") || span_eat(&name, ".zdebug_") ? name : SPAN("");
}

// Whether lines or inlined functions are read from a section of this name.
static inline bool is_needed_dwarf_section(struct span name)
{
	static const char *const kinds[] = { "info",   "abbrev", "line",     "line_str",    "str",
					     "ranges", "addr",   "rnglists", "str_offsets", NULL };
	for (const char *const *kind = kinds; *kind; kind++)
		if (span_is(dwarf_section_kind(name), *kind))
			return true;
	return false;
}

static inline bool has_section(Elf *elf, const char *name)
{
	for (struct section_walk walk = { .elf = elf }; section_walk_next(&walk);)
		if (span_is(walk.name, name))
			return true;
	return false;
}
