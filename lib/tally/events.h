// Choosing one of a table's events, since they are never added together.
#pragma once

#include "base/buffer.h"
#include "base/dict.h"

// Set one of the first two members, or neither to take whatever comes.
struct event_choice {
	const char *name;
	bool first;

	struct dict seen;
	uint32_t latest;
};

void event_choice_deinit(struct event_choice *choice);
struct error *event_choice_test(struct event_choice *choice, struct span event, bool *chosen);
// Once all rows are read: fails if the named event never came, or if several were taken and
// `needs_one`. The message lists those seen.
struct error *event_choice_check(const struct event_choice *choice, bool needs_one);
