// An ELF file's headers, read once so that any thread may consult them.
#pragma once

#include <gelf.h>

#include "arch.h"
#include "base/memory.h"

struct elf_section {
	struct span name;
	GElf_Shdr header;
	struct span bytes; // as in the file; empty if it has none there
	// A section that adds to this one, or 0: its relocations, or a symbol table's extended
	// indices. That one's companion is the next such section.
	uint32_t companion;
};

// An all-zero one is no file.
struct elf_file {
	Elf *elf;
	struct span bytes;
	GElf_Ehdr header;
	struct target target;
	struct elf_section *sections;
	GElf_Phdr *segments;
	size_t section_count, segment_count;
};

bool is_elf(struct span bytes);
// libelf's handle on a file, or NULL. The bytes may be read-only, so nothing may
// have libelf unpack a section: see elf/compressed.h.
Elf *elf_of_bytes(struct span bytes);
// Takes over `elf`, which may be NULL after a failure of libelf.
struct error *elf_file_init(struct elf_file *file, Elf *elf);
void elf_file_deinit(struct elf_file *file);

static inline uint8_t elf_word_size(const struct elf_file *file)
{
	return file->target.is_64 ? 8 : 4;
}

// The first such section, or NULL.
const struct elf_section *elf_section_named(const struct elf_file *file, struct span name);
const struct elf_section *elf_section_of_type(const struct elf_file *file, uint32_t type);
// The loaded section that holds this address, or NULL.
const struct elf_section *elf_section_at(const struct elf_file *file, uint64_t address);
// Fails unless its bytes are all there, and not compressed.
struct error *elf_section_check(const struct elf_section *section);
// The contents in the host's byte order. Not for several threads.
struct error *elf_section_data(const struct elf_file *file, const struct elf_section *section,
			       Elf_Data **data);
// What sh_link names, such as the section's strings; otherwise the empty section 0.
const struct elf_section *elf_linked_section(const struct elf_file *file,
					     const struct elf_section *section);

static inline bool elf_is_relocation_section(const struct elf_section *section)
{
	return section->header.sh_type == SHT_RELA || section->header.sh_type == SHT_REL;
}

// Empty if the offset lies outside the table.
static inline struct span elf_string(struct span strings, uint64_t offset)
{
	if (offset >= strings.size)
		return SPAN("");
	const char *start = strings.data + offset;
	return (struct span){ start, strnlen(start, strings.size - (size_t)offset) };
}

bool elf_address_of_offset(const struct elf_file *file, uint64_t offset, uint64_t *address);
// The loaded bytes from `address` to the end of their section or segment.
struct span elf_bytes_at(const struct elf_file *file, uint64_t address);
struct span elf_segment_bytes(const struct elf_file *file, const GElf_Phdr *segment);
bool elf_has_segment(const struct elf_file *file, uint32_t type);
