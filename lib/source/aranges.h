// .debug_aranges says what a unit covers, far more cheaply than the unit itself. It is often
// absent, or lacks some units; libdw's reader does not show which.
#pragma once

#include "source/file.h"

struct aranges {
	const struct debug_file *file;
	struct dict sets; // by the offset of their unit's header
};

// Reads up to the first damage, since the units can speak for themselves.
struct error *aranges_init(struct aranges *aranges, const struct debug_file *file);

static inline void aranges_deinit(struct aranges *aranges)
{
	dict_deinit(&aranges->sets);
}

// Maps each range that is listed for the unit, and starts in code, to `value`.
struct error *aranges_add(const struct aranges *aranges, Dwarf_Die *unit, uint32_t value,
			  struct range_map *map);
