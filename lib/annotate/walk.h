// Decodes one function, and makes a line of each instruction.
#pragma once

#include "annotate/function.h"
#include "annotate/printer.h"
#include "base/ordered.h"

// What one thread keeps from function to function. Starts as all zero.
struct walker {
	struct printer printer;
	struct walker_decoder *decoders;
	size_t decoder_count, decoder_capacity;
	// A flag for each byte of the function that a load has shown to be a literal.
	struct buffer literals;
};

void walker_deinit(struct walker *walker);
// The walker's printer must write to `output`.
struct error *walk_function(struct walker *walker, const struct function *function,
			    struct ordered_output *output);
