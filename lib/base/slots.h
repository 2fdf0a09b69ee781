// What finds numbered items by their hashes: linear probing, at most half full. Whoever keeps the
// items compares their keys. An all-zero table is empty.
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include "base/error.h"

enum { HASH_SLOTS_AT_FIRST = 32 };

struct hash_slot {
	uint32_t hash;
	uint32_t number; // from 1; 0 in a free slot
};

struct hash_slots {
	struct hash_slot *items;
	uint32_t mask;
};

static inline struct hash_slot *hash_slot_at(const struct hash_slots *slots, uint32_t hash)
{
	return &slots->items[hash & slots->mask];
}

static inline bool hash_slots_are_full(const struct hash_slots *slots, size_t used)
{
	return !slots->items || used > slots->mask / 2;
}

// Doubles the table.
struct error *hash_slots_grow(struct hash_slots *slots);
