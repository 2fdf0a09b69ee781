// In a kernel module or an object file, DWARF's addresses and offsets are left to the linker.
#pragma once

#include <elfutils/libdwfl.h>

#include "source/image.h"

// Makes a copy in which each section has an address and the DWARF is relocated. The image stays
// empty unless libdw can do that for all `kinds`. The caller ends `owner`, also after an error.
struct error *relocate_dwarf(const struct elf_file *file, const char *const *kinds, Dwfl **owner,
			     struct dwarf_image *image);
