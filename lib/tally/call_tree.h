// From the rows of a call tree to stacks merged by name.
#pragma once

#include "stacks/tree.h"
#include "table/reader.h"
#include "tally/events.h"

struct call_tree_options {
	bool weigh_by_samples;
	struct event_choice *events;
	warning_fn *warn;
};

// Rows without the columns `frame` and `parent` are stacks of one frame.
struct error *call_tree_read(const struct call_tree_options *options, struct table_reader *table,
			     struct stack_tree *tree);
