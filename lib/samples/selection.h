// Which samples the user wants. An all-zero selection takes every one.
#pragma once

#include "base/dict.h"
#include "perf/sample.h"

struct number_range {
	uint64_t first, last;
};

struct number_set {
	struct number_range *ranges;
	size_t count, capacity;
};

struct selection {
	struct dict events, comms; // escaped
	struct number_set pids, tids, cpus, times;
};

void selection_deinit(struct selection *selection);

// The text as it stands, and each part between its commas: names can hold commas too.
struct error *selection_add_names(struct dict *names, const char *text);
// Such as 1,4-7.
struct error *selection_add_numbers(struct number_set *set, const char *text);
// START,END, either of which may be empty: nanoseconds, or seconds if it has a point or ends in s.
struct error *selection_add_times(struct number_set *set, const char *text);

// A name selects its event with any modifiers: `cycles` takes `cycles:ppp`.
bool selection_has_event(const struct selection *selection, struct span name);
// All but the event.
bool selection_has_sample(const struct selection *selection, const struct perf_sample *sample,
			  struct span comm);
// Selecting by a field that the event does not record is an error.
struct error *selection_check_fields(const struct selection *selection,
				     const struct perf_event *event);
