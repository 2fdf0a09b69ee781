#include "pack/slim.h"

#include "elf/compressed.h"
#include "source/image.h"

// In a header, the fields that are as wide as an address come in a row, from some offset on.
enum { FILE_FIELDS = 24, SECTION_TABLE = 2 };
enum { SECTION_FIELDS = 8, FLAGS = 0, OFFSET = 2, SIZE = 3 };

static void set_field(struct target target, char *fields, size_t index, uint64_t value)
{
	const size_t width = target.is_64 ? 8 : 4;
	store_word(fields + index * width, value, width, target.order);
}

// Returns the offset of what is put next.
static size_t align(struct buffer *copy)
{
	buffer_put(copy, span_head(SPAN("\0\0\0\0\0\0\0"), -copy->size % 8));
	return copy->size;
}

// The headers and what is loaded stay where the segments say that they are.
static size_t fixed_size(const struct elf_file *elf)
{
	uint64_t size = MAX(sizeof(elf->header),
			    elf->header.e_phoff + elf->segment_count * elf->header.e_phentsize);
	for (const struct elf_section *section = elf->sections;
	     section < elf->sections + elf->section_count; section++)
		if (section->header.sh_flags & SHF_ALLOC && section->bytes.size)
			size = MAX(size, section->header.sh_offset + section->bytes.size);
	return (size_t)size;
}

static struct error *put_unpacked(const struct elf_file *elf, const struct elf_section *section,
				  struct buffer *copy)
{
	struct sized_stream stream;
	TRY(elf_section_stream(elf, section, &stream));
	char *place = buffer_reserve(copy, (size_t)stream.size);
	TRY(buffer_check(copy));
	TRY(sized_stream_unpack(&stream, place));
	copy->size += (size_t)stream.size;
	return NULL;
}

// Puts the section at the copy's end, or drops it. `header` is its entry in the copy's table.
static struct error *move_section(const struct elf_file *elf, const struct elf_section *section,
				  char *header, struct buffer *copy)
{
	const struct span kind = dwarf_section_kind(section->name);
	if (span_starts(kind, "loc") || span_starts(kind, "mac")) {
		memset(header, 0, elf->header.e_shentsize);
		return NULL;
	}
	char *fields = header + SECTION_FIELDS;
	const size_t offset = align(copy);
	if (section->header.sh_flags & SHF_COMPRESSED) {
		TRY(put_unpacked(elf, section, copy));
		set_field(elf->target, fields, FLAGS,
			  section->header.sh_flags & ~(uint64_t)SHF_COMPRESSED);
	} else {
		buffer_put(copy, section->bytes);
	}
	set_field(elf->target, fields, OFFSET, offset);
	set_field(elf->target, fields, SIZE, copy->size - offset);
	return NULL;
}

static struct error *put_slim_file(const struct elf_file *elf, struct buffer *copy)
{
	const size_t entry_size = elf->header.e_shentsize,
		     table_size = elf->section_count * entry_size;
	CLEANUP(buffer_deinit) struct buffer table = { 0 };
	buffer_put(&table,
		   span_head(span_skip(elf->bytes, (size_t)elf->header.e_shoff), table_size));
	if (!table_size || table.size != table_size ||
	    entry_size != gelf_fsize(elf->elf, ELF_T_SHDR, 1, EV_CURRENT))
		return error_create("the section headers are damaged");

	buffer_put(copy, span_head(elf->bytes, fixed_size(elf)));
	for (size_t i = 0; i < elf->section_count; i++)
		if (!(elf->sections[i].header.sh_flags & SHF_ALLOC) && elf->sections[i].bytes.size)
			TRY(move_section(elf, &elf->sections[i], table.data + i * entry_size,
					 copy));
	const size_t table_offset = align(copy);
	buffer_put(copy, buffer_span(&table));
	TRY(buffer_check(copy));
	if (!elf->target.is_64 && (uint64_t)copy->size >> 32)
		return error_create("unpacked, it is too large for its class");
	set_field(elf->target, copy->data + FILE_FIELDS, SECTION_TABLE, table_offset);
	return NULL;
}

void slim_debug_file(const struct elf_file *elf, struct buffer *copy)
{
	// A module's relocations would still point at the sections that are dropped.
	if (elf->header.e_type != ET_REL) {
		struct error *err = put_slim_file(elf, copy);
		if (!err)
			return;
		error_destroy(err);
		buffer_deinit(copy);
	}
	buffer_put(copy, elf->bytes);
}
