// Under some ABIs a function's symbol names a descriptor, whose first word locates the code.
#pragma once

#include "elf/relocations.h"

// An all-zero one has none.
struct elf_descriptors {
	const struct elf_section *section;
	struct elf_relocations relocations;
};

struct error *elf_descriptors_init(struct elf_descriptors *descriptors,
				   const struct elf_file *file);
void elf_descriptors_deinit(struct elf_descriptors *descriptors);

// The address and section number of the code. They change only on success.
bool elf_descriptor_code(const struct elf_descriptors *descriptors, uint64_t descriptor,
			 uint64_t *address, uint32_t *section);
