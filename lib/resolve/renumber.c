#include "resolve/renumber.h"

#include <inttypes.h>

void renumbering_deinit(struct renumbering *numbers)
{
	dict_deinit(&numbers->innermost);
	numbers->latest = 0;
}

struct error *renumbering_add(struct renumbering *numbers, uint64_t frame, size_t count,
			      uint64_t *parent, uint64_t *first)
{
	if (frame == 1)
		renumbering_deinit(numbers);
	numbers->innermost.value_size = sizeof(uint64_t);
	uint32_t entry;
	if (*parent) {
		entry = dict_find(&numbers->innermost, SPAN_OF_VALUE(*parent));
		if (entry == DICT_ABSENT)
			return error_create("the parent %" PRIu64 " is unknown; parents come first",
					    *parent);
		*parent = *(uint64_t *)dict_value(&numbers->innermost, entry);
	}
	*first = numbers->latest + 1;
	numbers->latest += count;
	TRY(dict_add(&numbers->innermost, SPAN_OF_VALUE(frame), &entry, NULL));
	*(uint64_t *)dict_value(&numbers->innermost, entry) = numbers->latest;
	return NULL;
}
