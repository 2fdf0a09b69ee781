// Turns extents that may nest and overlap into ranges that do not.
#pragma once

#include <stdbool.h>
#include <stdint.h>

#include "base/memory.h"

#define NO_OWNER UINT32_MAX

struct extent {
	uint64_t end;
	uint32_t owner;
	uint32_t priority; // the highest shows
};

// Range i goes from starts[i] to starts[i + 1]; a gap has NO_OWNER. An all-zero one is empty.
struct ranges {
	uint64_t *starts;
	uint32_t *owners;
	size_t count, run_start;
	// The extents that have begun, as a heap.
	struct extent *open;
	size_t open_count, open_capacity;
	// For each equal step through the addresses, the last range that starts before it.
	uint32_t *guide;
	size_t step_count;
	uint32_t step_bits;
};

// For at most this many extents.
struct error *ranges_init(struct ranges *ranges, size_t extent_count);
void ranges_deinit(struct ranges *ranges);

// From `address` on, this is the owner.
static inline void ranges_show(struct ranges *ranges, uint64_t address, uint32_t owner)
{
	const size_t count = ranges->count;
	const size_t place =
		count - (count > ranges->run_start && ranges->starts[count - 1] == address);
	ranges->starts[place] = address;
	ranges->owners[place] = owner;
	ranges->count = place + 1;
}

// The usual case, at a fraction of the cost: an extent that ends before the next one starts, when
// none is open.
static inline void ranges_add_alone(struct ranges *ranges, uint64_t start, uint64_t end,
				    uint32_t owner)
{
	ranges_show(ranges, start, owner);
	ranges_show(ranges, end, NO_OWNER);
}

// Ends the extents that stop at or before `address`, and says whether one still covers it.
bool ranges_advance(struct ranges *ranges, uint64_t address);
// Call after advancing to `start`.
struct error *ranges_add(struct ranges *ranges, uint64_t start, struct extent extent);
// Ends all extents, so that addresses may start over. Returns the number of ranges so far.
size_t ranges_end_run(struct ranges *ranges);

// Where all ranges are of one run, this spares each search most of its cache misses.
struct error *ranges_add_guide(struct ranges *ranges);
// Among ranges `first` up to `limit`, the one that holds the address; `limit` if none does.
size_t ranges_find(const struct ranges *ranges, size_t first, size_t limit, uint64_t address);
