// What an ELF file says about itself.
#pragma once

#include "elf/file.h"

// The build id among these notes, or nothing.
struct span notes_build_id(struct span notes, size_t alignment, enum byte_order order);

// Each is empty if the file has none.
struct span elf_build_id(const struct elf_file *file);
struct span elf_debug_link(const struct elf_file *file, uint32_t *checksum);
struct span elf_module_name(const struct elf_file *file);
// A Linux kernel or one of its modules.
bool elf_is_kernel(const struct elf_file *file);
