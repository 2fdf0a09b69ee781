// What an ELF header would have said about a flat kernel image.
#pragma once

#include "arch.h"
#include "kernel/tables.h"
#include "symbols/symtab.h"

// A relocatable kernel may leave the relative base 0, with its value in a relocation record, which
// also shows where the image is loaded. `arch` may be NULL.
bool flat_base_from_relocation(const struct kallsyms_tables *tables, const struct arch *arch,
			       uint64_t *base, uint64_t *load_address);

// Finds the load address at which the image's pointers point at the starts of strings.
bool flat_load_address_from_pointers(const struct kallsyms_tables *tables,
				     const struct symtab *table, uint64_t *load_address);

// Empty if there is none.
struct span flat_build_id(const struct kallsyms_tables *tables);
