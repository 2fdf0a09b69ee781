// What an ELF header would have said about a flat kernel image.
#pragma once

#include "kernel/tables.h"
#include "symbols/symtab.h"

// Finds the load address at which the image's pointers point at the starts of strings.
bool flat_load_address_from_pointers(const struct kallsyms_tables *tables,
				     const struct symtab *table, uint64_t *load_address);

// Empty if there is none.
struct span flat_build_id(const struct kallsyms_tables *tables);
