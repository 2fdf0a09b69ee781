// Merges the rows that name one function, and sums their samples by address.
#pragma once

#include "annotate/function.h"
#include "base/buffer.h"

// An all-zero one is empty.
struct gathering {
	// In order of arrival, as are the entries of `rows`.
	struct function_list functions;
	struct dict rows; // from a function's identity to the buffer with its row
	struct dict sums; // from a function's number and an address
	struct buffer scratch;
	struct sample *samples;
};

void gathering_deinit(struct gathering *gathering);

// `group` tells apart functions that have the same code. `function` has its row, and holds the
// sample's address. A field in which the rows of a function differ becomes empty.
struct error *gathering_add(struct gathering *gathering, struct span group,
			    const struct function *function, const struct sample *sample);
// Gives each function its row and its samples.
struct error *gathering_finish(struct gathering *gathering);
