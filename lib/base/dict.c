#include "base/dict.h"

#include "base/hash.h"
#include "base/memory.h"

enum { SLOTS_AT_FIRST = 32 };

// Linear probing, at most half full.
struct dict_slot {
	uint32_t hash;
	uint32_t entry_plus_one; // 0 in a free slot
};

void dict_deinit(struct dict *dict)
{
	free(dict->slots);
	free(dict->keys);
	free(dict->values);
	arena_deinit(&dict->key_bytes);
	*dict = (struct dict){ .value_size = dict->value_size };
}

// The slot that holds `key`, or the free one where it belongs.
static inline struct dict_slot *probe(const struct dict *dict, struct span key, uint32_t hash)
{
	for (uint32_t i = hash;; i++) {
		struct dict_slot *slot = &dict->slots[i & dict->slot_mask];
		if (!slot->entry_plus_one ||
		    (slot->hash == hash && span_equal(dict->keys[slot->entry_plus_one - 1], key)))
			return slot;
	}
}

uint32_t dict_find(const struct dict *dict, struct span key)
{
	if (!dict->count)
		return DICT_ABSENT;
	return probe(dict, key, (uint32_t)hash_span(key))->entry_plus_one - 1;
}

static struct error *grow_entries(struct dict *dict, size_t count)
{
	size_t exactly = 0;
	TRY(array_grow(&dict->keys, &exactly, count, sizeof(*dict->keys)));
	exactly = 0;
	return array_grow(&dict->values, &exactly, count * dict->value_size, 1);
}

static struct error *grow(struct dict *dict)
{
	const size_t old_count = dict->slots ? (size_t)dict->slot_mask + 1 : 0;
	if (old_count > UINT32_MAX / 2)
		return error_no_memory();
	const size_t new_count = MAX(old_count * 2, (size_t)SLOTS_AT_FIRST);
	TRY(grow_entries(dict, new_count / 2));

	struct dict_slot *slots;
	TRY(ALLOCATE(slots, new_count));
	const uint32_t mask = (uint32_t)(new_count - 1);
	for (size_t old = 0; old < old_count; old++) {
		if (!dict->slots[old].entry_plus_one)
			continue;
		uint32_t i = dict->slots[old].hash;
		while (slots[i & mask].entry_plus_one)
			i++;
		slots[i & mask] = dict->slots[old];
	}
	free(dict->slots);
	dict->slots = slots;
	dict->slot_mask = mask;
	return NULL;
}

struct error *dict_add(struct dict *dict, struct span key, uint32_t *entry, bool *added)
{
	if (!dict->slots || dict->count > dict->slot_mask / 2)
		TRY(grow(dict));
	const uint32_t hash = (uint32_t)hash_span(key);
	struct dict_slot *slot = probe(dict, key, hash);
	if (added)
		*added = !slot->entry_plus_one;
	if (!slot->entry_plus_one) {
		TRY(arena_copy(&dict->key_bytes, key, &dict->keys[dict->count]));
		memset(dict_value(dict, dict->count), 0, dict->value_size);
		*slot = (struct dict_slot){ hash, ++dict->count };
	}
	*entry = slot->entry_plus_one - 1;
	return NULL;
}
