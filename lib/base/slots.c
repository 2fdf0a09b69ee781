#include "base/slots.h"

#include "base/memory.h"
#include "base/pages.h"

struct error *hash_slots_grow(struct hash_slots *slots)
{
	const size_t old_count = slots->items ? (size_t)slots->mask + 1 : 0;
	if (old_count > UINT32_MAX / 2)
		return error_no_memory();
	const size_t count = MAX(old_count * 2, (size_t)HASH_SLOTS_AT_FIRST);
	struct hash_slots grown = { .mask = (uint32_t)(count - 1) };
	TRY(ALLOCATE(grown.items, count));
	prefer_huge_pages(grown.items, count * sizeof(*grown.items));
	for (size_t old = 0; old < old_count; old++) {
		if (!slots->items[old].number)
			continue;
		uint32_t i = slots->items[old].hash;
		while (hash_slot_at(&grown, i)->number)
			i++;
		*hash_slot_at(&grown, i) = slots->items[old];
	}
	free(slots->items);
	*slots = grown;
	return NULL;
}
