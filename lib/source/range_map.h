// A map from address ranges, which may nest or overlap, to numbers. An all-zero map is empty.
#pragma once

#include "symbols/ranges.h"

#define RANGE_ABSENT NO_OWNER

struct range {
	uint64_t start, end;
	uint32_t value;
};

struct range_map {
	struct range *added;
	size_t added_count, added_capacity;
	struct ranges finished;
};

void range_map_deinit(struct range_map *map);
// Where ranges overlap, the one added last wins.
struct error *range_map_add(struct range_map *map, uint64_t start, uint64_t end, uint32_t value);
// Of the ranges added so far, the first now wins.
void range_map_reverse(struct range_map *map);
// Call once, between the last addition and the first look-up.
struct error *range_map_finish(struct range_map *map);
uint32_t range_map_find(const struct range_map *map, uint64_t address);
