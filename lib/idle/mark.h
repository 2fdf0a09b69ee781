// The row filter that says which rows are idle.
#pragma once

#include "idle/list.h"
#include "table/filter.h"

enum idle_keep { KEEP_ALL, KEEP_BUSY, KEEP_IDLE };

struct idle_marker {
	const struct idle_list *list;
	const char *name_column;
	uint32_t arches; // for rows that name no architecture
	enum idle_keep keep;

	// Set when the header arrives.
	size_t name, section, mode, arch, pid, tid, comm, samples, period;
	bool zeroes_counts;
};

struct table_filter idle_marker_filter(struct idle_marker *marker);
