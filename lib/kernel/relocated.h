// A relocatable kernel may leave its relative base 0, for the boot code to fill in. In a flat image
// nothing says where the relocation records are.
#pragma once

#include "arch.h"
#include "kernel/tables.h"

// Finds the one record for that place, which also shows where the image is loaded. `arch` may be
// NULL.
bool kallsyms_relocated_base(const struct kallsyms_tables *tables, const struct arch *arch,
			     uint64_t *base, uint64_t *load_address);
