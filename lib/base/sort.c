#include "base/sort.h"

#include <stdbool.h>
#include <string.h>

#include "base/memory.h"

enum { DIGIT_BITS = 11, DIGIT_VALUES = 1 << DIGIT_BITS, FEW_ITEMS = 48 };

static void sort_by_insertion(struct sort_item *items, size_t count)
{
	for (size_t i = 1; i < count; i++) {
		const struct sort_item item = items[i];
		size_t place = i;
		for (; place > 0 && items[place - 1].key > item.key; place--)
			items[place] = items[place - 1];
		items[place] = item;
	}
}

static void distribute(const struct sort_item *from, struct sort_item *to, size_t count,
		       uint32_t shift)
{
	size_t next[DIGIT_VALUES] = { 0 };
	for (size_t i = 0; i < count; i++)
		next[from[i].key >> shift & (DIGIT_VALUES - 1)]++;
	for (size_t digit = 0, start = 0; digit < DIGIT_VALUES; digit++) {
		const size_t with_digit = next[digit];
		next[digit] = start;
		start += with_digit;
	}
	for (size_t i = 0; i < count; i++)
		to[next[from[i].key >> shift & (DIGIT_VALUES - 1)]++] = from[i];
}

struct error *sort_by_key(struct sort_item *items, size_t count)
{
	if (count <= FEW_ITEMS) {
		sort_by_insertion(items, count);
		return NULL;
	}
	// Addresses and times share most of their bits; only those that vary need a pass.
	uint64_t varying = 0;
	bool sorted = true;
	for (size_t i = 1; i < count; i++) {
		varying |= items[i].key ^ items[0].key;
		sorted &= items[i - 1].key <= items[i].key;
	}
	if (sorted)
		return NULL;

	AUTO_FREE struct sort_item *spare = NULL;
	TRY(ALLOCATE_UNSET(spare, count));
	struct sort_item *from = items, *to = spare;
	while (varying) {
		const uint32_t shift = (uint32_t)__builtin_ctzll(varying);
		distribute(from, to, count, shift);
		varying &= ~((uint64_t)(DIGIT_VALUES - 1) << shift);
		struct sort_item *filled = to;
		to = from;
		from = filled;
	}
	if (from != items)
		memcpy(items, from, count * sizeof(*items));
	return NULL;
}
