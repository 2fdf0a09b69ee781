// Two tables of functions, summed by event and name so that they can be compared.
#pragma once

#include "base/buffer.h"
#include "base/dict.h"
#include "tally/counts.h"

enum side { SIDE_BEFORE, SIDE_AFTER, SIDE_COUNT };

struct compared_function {
	uint32_t event;
	struct span name;
	struct counts sides[SIDE_COUNT];
	bool is_busy;
	// Of the row with the greatest period, on the later side where that has one.
	uint32_t object;
	uint64_t object_period;
};

struct comparison {
	// Keep apart the functions of one name in objects of different file names.
	bool by_object;
	struct dict events; // of each side's totals, in order of arrival
	struct dict functions; // of struct compared_function
	struct dict objects;
	uint32_t first_event[SIDE_COUNT];
};

// Warns of events on one side only, and fails if that leaves none.
struct error *comparison_init(struct comparison *comparison, const char *const paths[SIDE_COUNT],
			      bool by_object, warning_fn *warn);
void comparison_deinit(struct comparison *comparison);

static inline struct counts *comparison_totals(const struct comparison *comparison, uint32_t event)
{
	return dict_value(&comparison->events, event);
}

static inline bool is_on_both_sides(const struct counts sides[SIDE_COUNT])
{
	return sides[SIDE_BEFORE].period && sides[SIDE_AFTER].period;
}
