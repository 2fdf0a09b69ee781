// Cuts a function's bytes into instructions and data, each in the right instruction set. Mapping
// symbols decide; where there are none, the instructions themselves give the data away.
#pragma once

#include "annotate/function.h"
#include "base/buffer.h"
#include "disasm/decoder.h"

// For one thread, which keeps it from function to function. Starts as all zero.
struct sweep {
	struct sweep_decoder *decoders;
	size_t decoder_count, decoder_capacity;

	const struct function *function;
	struct arch_encoding encoding;
	struct decoder *decoder;

	uint16_t latest_flags;
	bool has_marks, is_data;
	struct item_run marks; // those still to come
	// Without marks: a flag for each byte that is known to be data, and whether the code that
	// comes next can only be reached by a jump.
	struct buffer data_flags;
	bool is_after_break;
};

void sweep_deinit(struct sweep *sweep);
struct error *sweep_begin(struct sweep *sweep, const struct function *function);
// `offset` is 0, or the end of the latest instruction.
struct error *sweep_next(struct sweep *sweep, size_t offset, struct decoded *decoded);
