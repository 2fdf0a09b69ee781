#include "pack/slim.h"

#include "source/sections.h"

static void erase(struct buffer *copy, uint64_t offset, uint64_t size)
{
	if (offset < copy->size && size <= copy->size - offset)
		memset(copy->data + offset, 0, (size_t)size);
}

static bool is_unread(struct span name)
{
	const struct span kind = dwarf_section_kind(name);
	return span_starts(kind, "loc") || span_starts(kind, "mac");
}

void slim_debug_file(const struct object *debug, struct buffer *copy)
{
	struct section_walk walk = { .elf = object_elf(debug) };
	GElf_Ehdr header;
	// A module's relocations would still point at the sections, and packed bytes are not ELF.
	if (!gelf_getehdr(walk.elf, &header) || header.e_type == ET_REL ||
	    !span_starts(buffer_span(copy), ELFMAG))
		return;
	while (section_walk_next(&walk)) {
		if (!is_unread(walk.name) || walk.header.sh_type != SHT_PROGBITS)
			continue;
		erase(copy, walk.header.sh_offset, walk.header.sh_size);
		erase(copy, header.e_shoff + elf_ndxscn(walk.section) * header.e_shentsize,
		      header.e_shentsize);
	}
}
