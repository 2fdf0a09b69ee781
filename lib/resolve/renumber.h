// The frame numbers of a call tree in which each node may become a chain of several.
#pragma once

#include "base/dict.h"

// Start one as all zero.
struct renumbering {
	struct dict innermost; // by a node's old number, the new number of its chain's last
	uint64_t latest;
};

void renumbering_deinit(struct renumbering *numbers);

// Gives `count` numbers in a row from `first`, and the new number of the parent (0 for none).
struct error *renumbering_add(struct renumbering *numbers, uint64_t frame, size_t count,
			      uint64_t *parent, uint64_t *first);
