// A flame graph as one SVG element, which stands alone or inside a page. It needs no script to be
// read; the one it carries adds zoom and search.
#pragma once

#include "base/buffer.h"
#include "stacks/tree.h"

enum { FLAME_RESOLUTION = 10000 };

struct flame_options {
	const char *title;
	bool root_on_top;
	// In a comparison, colour by the change of weight, not of share.
	bool absolute;
	// Frames narrower than one part in this many are left out; 0 keeps all.
	uint64_t resolution;
};

// Sorts the tree. Draws a comparison if it has weights from before. `out` spills to standard
// output.
struct error *flame_put(struct stack_tree *tree, const struct flame_options *options,
			struct buffer *out);
