// Numbers the names of modules or of sections as a text table brings them up.
#pragma once

#include "base/dict.h"
#include "symbols/symtab.h"

struct interner {
	enum { INTERN_MODULES, INTERN_SECTIONS } kind;
	struct dict seen;
	struct span latest;
	uint32_t latest_number;
};

static inline void interner_deinit(struct interner *interner)
{
	dict_deinit(&interner->seen);
}

// The table gets a copy of a new name. Nothing else may add names of this kind meanwhile.
struct error *intern(struct interner *interner, struct symtab *table, struct span name,
		     uint32_t *number);
