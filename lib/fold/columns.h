// Which columns are folded, and what their offsets are called.
#pragma once

#include "base/buffer.h"

struct fold_columns {
	const char *const *names;
	size_t count;
	// A row's fields form one record, with NULs between them.
	bool joined;
};

static inline size_t fold_offsets_per_row(const struct fold_columns *columns)
{
	return columns->joined ? 1 : columns->count;
}

// `str_offset`, or `NAME_str_offset` where a row has several.
static inline void fold_put_offset_name(const struct fold_columns *columns, size_t index,
					struct buffer *out)
{
	if (fold_offsets_per_row(columns) > 1)
		buffer_printf(out, "%s_", columns->names[index]);
	buffer_put_string(out, "str_offset");
}
