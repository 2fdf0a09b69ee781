#include "base/dict_order.h"

#include "base/memory.h"

static int compare_entries(const void *a, const void *b, void *context)
{
	const struct span *keys = context;
	return span_compare(keys[*(const uint32_t *)a], keys[*(const uint32_t *)b]);
}

struct error *dict_sorted_entries(const struct dict *dict, uint32_t **entries)
{
	TRY(ALLOCATE(*entries, dict->count));
	for (uint32_t i = 0; i < dict->count; i++)
		(*entries)[i] = i;
	qsort_r(*entries, dict->count, sizeof(**entries), compare_entries, dict->keys);
	return NULL;
}
