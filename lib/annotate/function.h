// The stretches of code to annotate.
#pragma once

#include "annotate/program.h"

struct sample {
	uint64_t address;
	uint64_t samples, period;
};

struct function {
	struct heading heading;
	const struct program *program;
	const struct region *region; // NULL in a program without any
	uint64_t address; // of `code`: later than the start where a function goes on after another
	struct span code;
	// By address, and all within `code`.
	const struct sample *samples;
	size_t sample_count;
};

// An all-zero list is empty.
struct function_list {
	struct function *items;
	size_t count, capacity;
};

static inline void function_list_deinit(struct function_list *list)
{
	free(list->items);
}

static inline struct error *function_list_add(struct function_list *list,
					      const struct function *function)
{
	TRY(GROW(list->items, list->capacity, list->count + 1));
	list->items[list->count++] = *function;
	return NULL;
}

static inline struct span function_section(const struct function *function)
{
	return function->region ? function->region->section : SPAN("");
}
