// The columns of perf-samples that say where a row is.
#pragma once

#include "table/header.h"

struct place_columns {
	size_t mode, object, build_id, anchor, origin, extent, ip, file_offset, caller;
	size_t first, last; // of all but `caller`
};

// `ip` has been found already.
struct error *place_columns_find(struct place_columns *columns, struct table_header *header);
