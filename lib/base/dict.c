#include "base/dict.h"

#include "base/hash.h"
#include "base/memory.h"

void dict_deinit(struct dict *dict)
{
	free(dict->slots.items);
	free(dict->keys);
	free(dict->values);
	arena_deinit(&dict->key_bytes);
	*dict = (struct dict){ .value_size = dict->value_size };
}

// The slot that holds `key`, or the free one where it belongs.
static inline struct hash_slot *probe(const struct dict *dict, struct span key, uint32_t hash)
{
	for (uint32_t i = hash;; i++) {
		struct hash_slot *slot = hash_slot_at(&dict->slots, i);
		if (!slot->number ||
		    (slot->hash == hash && span_equal(dict->keys[slot->number - 1], key)))
			return slot;
	}
}

uint32_t dict_find(const struct dict *dict, struct span key)
{
	if (!dict->count)
		return DICT_ABSENT;
	return probe(dict, key, (uint32_t)hash_span(key))->number - 1;
}

// The entries come first: if they cannot grow, the slots must still count as full.
static struct error *grow(struct dict *dict)
{
	const size_t count = MAX(2 * (size_t)dict->count, (size_t)HASH_SLOTS_AT_FIRST / 2);
	size_t exactly = 0;
	TRY(array_grow(&dict->keys, &exactly, count, sizeof(*dict->keys)));
	exactly = 0;
	TRY(array_grow(&dict->values, &exactly, count * dict->value_size, 1));
	return hash_slots_grow(&dict->slots);
}

struct error *dict_add(struct dict *dict, struct span key, uint32_t *entry, bool *added)
{
	if (hash_slots_are_full(&dict->slots, dict->count))
		TRY(grow(dict));
	const uint32_t hash = (uint32_t)hash_span(key);
	struct hash_slot *slot = probe(dict, key, hash);
	if (added)
		*added = !slot->number;
	if (!slot->number) {
		TRY(arena_copy(&dict->key_bytes, key, &dict->keys[dict->count]));
		memset(dict_value(dict, dict->count), 0, dict->value_size);
		*slot = (struct hash_slot){ hash, ++dict->count };
	}
	*entry = slot->number - 1;
	return NULL;
}
