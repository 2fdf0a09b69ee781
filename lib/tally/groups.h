// Sums of rows that agree in some columns, hottest first.
#pragma once

#include "table/reader.h"
#include "tally/events.h"

struct group_options {
	struct span columns; // with commas between them
	bool merge_captures;
	struct event_choice *events;
	warning_fn *warn;
};

// Fails if the list names no column, one twice, or one that the tally writes.
struct error *group_check_columns(struct span columns);
// Writes to standard output, and nothing after an error: partial sums would pass for whole ones.
struct error *tally_groups(const struct group_options *options, struct table_reader *reader);
