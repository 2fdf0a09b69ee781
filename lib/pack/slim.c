#include "pack/slim.h"

#include "elf/compressed.h"
#include "source/image.h"

// In a section header, each of these is as wide as an address, and follows this many like it.
enum { FIRST_WIDE_FIELD = 8, FLAGS = 0, OFFSET = 2, SIZE = 3 };

struct slimming {
	struct buffer *copy;
	const struct elf_file *elf;
	size_t section;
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
	return file->elf->header.e_shoff + file->section * file->elf->header.e_shentsize;
}

static void set_field(const struct slimming *file, size_t field, uint64_t value)
{
	const size_t width = file->elf->target.is_64 ? 8 : 4;
	char bytes[8];
	store_u64(bytes, value, file->elf->target.order);
	char *place =
		place_of(file->copy, header_offset(file) + FIRST_WIDE_FIELD + field * width, width);
	if (place)
		memcpy(place, bytes + (file->elf->target.order == ORDER_BIG ? 8 - width : 0),
		       width);
}

// The section moves to the end of the file. After an error it is as it was.
static struct error *unpack_section(const struct slimming *file)
{
	const struct elf_section *packed = &file->elf->sections[file->section];
	struct sized_stream stream;
	TRY(elf_section_stream(file->elf, packed, &stream));
	buffer_put(file->copy, span_head(SPAN("\0\0\0\0\0\0\0"), -file->copy->size % 8));
	if (!file->elf->target.is_64 && file->copy->size + stream.size > UINT32_MAX)
		return NULL;
	char *place = buffer_reserve(file->copy, (size_t)stream.size);
	TRY(buffer_check(file->copy));
	TRY(sized_stream_unpack(&stream, place));
	erase(file->copy, packed->header.sh_offset, packed->header.sh_size);
	set_field(file, FLAGS, packed->header.sh_flags & ~(uint64_t)SHF_COMPRESSED);
	set_field(file, OFFSET, file->copy->size);
	set_field(file, SIZE, stream.size);
	file->copy->size += (size_t)stream.size;
	return NULL;
}

void slim_debug_file(const struct object *debug, struct buffer *copy)
{
	struct slimming file = { copy, object_headers(debug), 0 };
	// A module's relocations would still point at the sections, and packed bytes are not ELF.
	if (file.elf->header.e_type == ET_REL || !span_starts(buffer_span(copy), ELFMAG))
		return;
	for (; file.section < file.elf->section_count; file.section++) {
		const GElf_Shdr *section = &file.elf->sections[file.section].header;
		const struct span kind = dwarf_section_kind(file.elf->sections[file.section].name);
		if (!kind.size || section->sh_type != SHT_PROGBITS)
			continue;
		if (span_starts(kind, "loc") || span_starts(kind, "mac")) {
			erase(copy, section->sh_offset, section->sh_size);
			erase(copy, header_offset(&file), file.elf->header.e_shentsize);
		} else if (section->sh_flags & SHF_COMPRESSED) {
			error_destroy(unpack_section(&file));
		}
	}
}
