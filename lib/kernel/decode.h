// From located kallsyms tables to symbols.
#pragma once

#include "kernel/tables.h"
#include "symbols/symtab.h"

// `base` is as for kallsyms_address().
struct error *kallsyms_decode(const struct kallsyms_tables *tables, uint64_t base,
			      struct symtab *table);
