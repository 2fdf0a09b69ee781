#include "resolve/columns.h"

#include "base/memory.h"

struct error *place_columns_find(struct place_columns *columns, struct table_header *header)
{
	TRY(table_require(header, "object", &columns->object));
	TRY(table_require(header, "file_offset", &columns->file_offset));
	TRY(table_optional(header, "mode", &columns->mode));
	TRY(table_optional(header, "build_id", &columns->build_id));
	TRY(table_optional(header, "anchor", &columns->anchor));
	TRY(table_optional(header, "origin", &columns->origin));
	TRY(table_optional(header, "extent", &columns->extent));
	const size_t others[] = { columns->mode,       columns->object, columns->build_id,
				  columns->anchor,     columns->origin, columns->extent,
				  columns->file_offset };
	columns->first = columns->last = columns->ip;
	for (size_t i = 0; i < COUNT_OF(others); i++) {
		if (others[i] == NO_COLUMN)
			continue;
		columns->first = MIN(columns->first, others[i]);
		columns->last = MAX(columns->last, others[i]);
	}
	return table_optional(header, "caller", &columns->caller);
}
