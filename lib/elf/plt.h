// The stubs through which a program calls into libraries. No symbol table has them.
#pragma once

#include "elf/file.h"
#include "symbols/symtab.h"

// Adds NAME@plt for each stub. One for an indirect function of the file itself takes its name from
// the resolver's symbol, so `table` should have the others by now. `first_section` is from
// elf_add_sections().
struct error *elf_add_plt_symbols(const struct elf_file *file, uint32_t first_section,
				  struct symtab *table);
