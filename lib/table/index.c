#include "table/index.h"

#include "base/memory.h"
#include "table/sweep.h"

// Few enough that the index and its lines stay in the nearest cache.
enum { FIELDS_AT_ONCE = 1024 };

struct error *field_index_init(struct field_index *index, size_t fields_per_line)
{
	index->capacity = FIELDS_AT_ONCE + 2 * fields_per_line;
	return ALLOCATE(index->starts, index->capacity + INDEX_WINDOW + STARTS_UNROLLED);
}

void field_index_deinit(struct field_index *index)
{
	free(index->starts);
}

void field_index_fill(struct field_index *index, struct span lines, bool splits_at_tabs)
{
	(scan_can_be_wide() ? sweep_wide : sweep)(index, lines, splits_at_tabs ? '\t' : '\n');
}
