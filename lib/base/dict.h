// A hash table from bytes to a fixed-size value. Entries are numbered from 0 in order of arrival,
// so walking them is reproducible. Start one with DICT_OF(type), or all-zero for a set.
#pragma once

#include <stdint.h>

#include "base/arena.h"
#include "base/slots.h"

#define DICT_ABSENT UINT32_MAX
#define DICT_OF(type) ((struct dict){ .value_size = sizeof(type) })

struct dict {
	size_t value_size;
	uint32_t count;
	struct hash_slots slots;
	struct span *keys; // copies, each followed by a NUL; their bytes never move
	char *values; // moves when an entry is added
	struct arena key_bytes;
};

// Leaves an empty dict that can be used again.
void dict_deinit(struct dict *dict);
// The entry's number, or DICT_ABSENT.
uint32_t dict_find(const struct dict *dict, struct span key);
// Finds the entry, or adds it with a zeroed value. `added` may be NULL.
struct error *dict_add(struct dict *dict, struct span key, uint32_t *entry, bool *added);

static inline void *dict_value(const struct dict *dict, uint32_t entry)
{
	return dict->values + (size_t)entry * dict->value_size;
}
