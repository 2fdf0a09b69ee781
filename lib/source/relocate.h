// In a kernel module or an object file, DWARF's addresses and offsets are left to the linker.
#pragma once

#include <elfutils/libdwfl.h>

#include "base/error.h"

// Makes a copy in which each section has an address and the DWARF is relocated. `copy` is NULL if
// libdw cannot apply every relocation that matters. The caller ends `owner`, also after an error.
struct error *relocate_dwarf(Elf *elf, Dwfl **owner, Elf **copy);
