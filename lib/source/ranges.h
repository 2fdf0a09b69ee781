// A map from address ranges, which may nest or overlap, to numbers. An all-zero map is empty.
#pragma once

#include "base/sort.h"

#define RANGE_ABSENT UINT32_MAX

struct range {
	uint64_t start, end;
	uint32_t value;
};

struct range_map {
	struct range *added;
	size_t added_count, added_capacity;
	// Once finished: each value holds from its key up to the next key.
	struct sort_item *steps;
	size_t step_count;
};

void range_map_deinit(struct range_map *map);
// Where ranges overlap, the one added last wins.
struct error *range_map_add(struct range_map *map, uint64_t start, uint64_t end, uint32_t value);
// Of the ranges added so far, the first now wins.
void range_map_reverse(struct range_map *map);
// Call once, between the last addition and the first look-up.
struct error *range_map_finish(struct range_map *map);
uint32_t range_map_find(const struct range_map *map, uint64_t address);

// In items sorted by key; NULL if all lie above.
static inline const struct sort_item *last_at_or_below(const struct sort_item *items, size_t count,
						       uint64_t key)
{
	if (!count || items->key > key)
		return NULL;
	for (; count > 1; count -= count / 2)
		items += items[count / 2].key <= key ? count / 2 : 0;
	return items;
}
