// An address space: which object is where. Processes share one until either changes it.
#pragma once

#include "samples/objects.h"

struct mapping {
	uint64_t start, end;
	uint64_t base; // an address less this is its `file_offset`
	struct code_object *object; // NULL where something was unmapped
};

// NULL is an empty space.
struct address_space;

struct address_space *address_space_share(struct address_space *space);
void address_space_drop(struct address_space **space);

// Takes the place of whatever it overlaps.
struct error *address_space_map(struct address_space **shared, struct mapping mapping);
// NULL if nothing is there.
const struct mapping *address_space_find(const struct address_space *space, uint64_t address);
// Where the first mapping above `address` starts, or UINT64_MAX.
uint64_t address_space_next_start(const struct address_space *space, uint64_t address);
