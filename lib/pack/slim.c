#include "pack/slim.h"

#include "source/sections.h"

// In a section header, each of these is as wide as an address, and follows this many like it.
enum { FIRST_WIDE_FIELD = 8, FLAGS = 0, OFFSET = 2, SIZE = 3 };

struct slimming {
	struct buffer *copy;
	struct target target;
	GElf_Ehdr header;
	struct section_walk walk;
};

static char *place_of(struct buffer *copy, uint64_t offset, uint64_t size)
{
	return offset < copy->size && size <= copy->size - offset ? copy->data + offset : NULL;
}

static void erase(struct buffer *copy, uint64_t offset, uint64_t size)
{
	char *place = place_of(copy, offset, size);
	if (place)
		memset(place, 0, (size_t)size);
}

static uint64_t header_offset(const struct slimming *file)
{
	return file->header.e_shoff + elf_ndxscn(file->walk.section) * file->header.e_shentsize;
}

static void set_field(const struct slimming *file, size_t field, uint64_t value)
{
	const size_t width = file->target.is_64 ? 8 : 4;
	char bytes[8];
	store_u64(bytes, value, file->target.order);
	char *place =
		place_of(file->copy, header_offset(file) + FIRST_WIDE_FIELD + field * width, width);
	if (place)
		memcpy(place, bytes + (file->target.order == ORDER_BIG ? 8 - width : 0), width);
}

// The section moves to the end of the file. One that libelf cannot unpack stays as it is.
static void unpack_section(const struct slimming *file)
{
	const GElf_Shdr *packed = &file->walk.header;
	const Elf_Data *data = elf_compress(file->walk.section, 0, 0) > 0 ?
				       elf_getdata(file->walk.section, NULL) :
				       NULL;
	if (!data || (!file->target.is_64 && file->copy->size + data->d_size > UINT32_MAX - 8))
		return;
	erase(file->copy, packed->sh_offset, packed->sh_size);
	buffer_put(file->copy, span_head(SPAN("\0\0\0\0\0\0\0"), -file->copy->size % 8));
	set_field(file, FLAGS, packed->sh_flags & ~(uint64_t)SHF_COMPRESSED);
	set_field(file, OFFSET, file->copy->size);
	set_field(file, SIZE, data->d_size);
	buffer_put(file->copy, (struct span){ data->d_buf, data->d_size });
}

void slim_debug_file(const struct object *debug, struct buffer *copy)
{
	struct slimming file = { copy, object_target(debug), .walk.elf = object_elf(debug) };
	// A module's relocations would still point at the sections, and packed bytes are not ELF.
	if (!gelf_getehdr(file.walk.elf, &file.header) || file.header.e_type == ET_REL ||
	    !span_starts(buffer_span(copy), ELFMAG))
		return;
	while (section_walk_next(&file.walk)) {
		const GElf_Shdr *section = &file.walk.header;
		const struct span kind = dwarf_section_kind(file.walk.name);
		if (!kind.size || section->sh_type != SHT_PROGBITS)
			continue;
		if (span_starts(kind, "loc") || span_starts(kind, "mac")) {
			erase(copy, section->sh_offset, section->sh_size);
			erase(copy, header_offset(&file), file.header.e_shentsize);
		} else if (section->sh_flags & SHF_COMPRESSED) {
			unpack_section(&file);
		}
	}
}
