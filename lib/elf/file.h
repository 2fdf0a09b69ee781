// An ELF file's headers, read once so that any thread may consult them.
#pragma once

#include <gelf.h>

#include "arch.h"
#include "base/memory.h"

struct elf_section {
	struct span name;
	GElf_Shdr header;
	struct span bytes; // as in the file; empty if it has none there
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
// libelf's latest error.
struct error *elf_failure(const char *what) MAKES_ERROR;

// The first such section, or NULL.
const struct elf_section *elf_section_named(const struct elf_file *file, struct span name);
const struct elf_section *elf_section_of_type(const struct elf_file *file, uint32_t type);
// The loaded section that holds this address, or NULL.
const struct elf_section *elf_section_at(const struct elf_file *file, uint64_t address);
// The contents in the host's byte order. Not for several threads.
struct error *elf_section_data(const struct elf_file *file, const struct elf_section *section,
			       Elf_Data **data);
// The string table that this section's names are in.
struct span elf_linked_strings(const struct elf_file *file, const struct elf_section *section);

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
