#include "elf/identity.h"

// libelf's note reader caches, which would make these functions unsafe for threads.
struct span notes_build_id(struct span notes, size_t alignment, enum byte_order order)
{
	enum { HEADER_SIZE = sizeof(GElf_Nhdr) };
	alignment = alignment == 8 ? 8 : 4;
	while (notes.size >= HEADER_SIZE) {
		const uint64_t name_size = load_u32(notes.data, order);
		const uint64_t size = load_u32(notes.data + 4, order);
		const uint64_t start = align_up(HEADER_SIZE + name_size, alignment);
		if (start + size > notes.size)
			break;
		if (load_u32(notes.data + 8, order) == NT_GNU_BUILD_ID && name_size == 4 &&
		    memcmp(notes.data + HEADER_SIZE, "GNU", 4) == 0)
			return (struct span){ notes.data + start, (size_t)size };
		notes = span_skip(notes, (size_t)align_up(start + size, alignment));
	}
	return SPAN("");
}

struct span elf_build_id(const struct elf_file *file)
{
	struct span id = SPAN("");
	for (size_t i = 0; i < file->section_count && !id.size; i++) {
		const struct elf_section *section = &file->sections[i];
		if (section->header.sh_type == SHT_NOTE || span_is(section->name, ".notes"))
			id = notes_build_id(section->bytes, (size_t)section->header.sh_addralign,
					    file->target.order);
	}
	for (size_t i = 0; i < file->segment_count && !id.size; i++) {
		const GElf_Phdr *segment = &file->segments[i];
		if (segment->p_type == PT_NOTE)
			id = notes_build_id(elf_segment_bytes(file, segment),
					    (size_t)segment->p_align, file->target.order);
	}
	return id;
}

struct span elf_debug_link(const struct elf_file *file, uint32_t *checksum)
{
	const struct elf_section *link = elf_section_named(file, SPAN(".gnu_debuglink"));
	if (!link)
		return SPAN("");
	const struct span name = elf_string(link->bytes, 0);
	const struct span rest = span_skip(link->bytes, (size_t)align_up(name.size + 1, 4));
	if (rest.size < sizeof(*checksum))
		return SPAN("");
	*checksum = load_u32(rest.data, file->target.order);
	return name;
}

struct span elf_module_name(const struct elf_file *file)
{
	const struct elf_section *section = elf_section_named(file, SPAN(".modinfo"));
	for (struct span rest = section ? section->bytes : SPAN(""); rest.size;) {
		struct span entry = span_cut(&rest, '\0');
		if (span_eat(&entry, "name="))
			return entry;
	}
	return SPAN("");
}

bool elf_is_kernel(const struct elf_file *file)
{
	if (file->header.e_type == ET_REL)
		return elf_section_named(file, SPAN(".gnu.linkonce.this_module")) ||
		       elf_section_named(file, SPAN(".modinfo"));
	return elf_section_named(file, SPAN("__ksymtab")) ||
	       elf_section_named(file, SPAN("__param")) ||
	       (elf_section_named(file, SPAN(".init.text")) &&
		elf_section_named(file, SPAN(".init.data")));
}
