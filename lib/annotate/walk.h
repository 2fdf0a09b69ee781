// Makes a line of each instruction of a function: its target, its reference and its samples.
#pragma once

#include "annotate/function.h"
#include "annotate/printer.h"
#include "annotate/sweep.h"
#include "base/ordered.h"

// What one thread keeps from function to function. Starts as all zero.
struct walker {
	struct printer printer;
	struct sweep sweep;
	struct source_frames frames;
};

void walker_deinit(struct walker *walker);
// The walker's printer must write to `output`.
struct error *walk_function(struct walker *walker, const struct function *function,
			    struct ordered_output *output);
