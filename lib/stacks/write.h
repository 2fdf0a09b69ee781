// Writing folded stacks: `root;...;leaf WEIGHT`. The format has no quoting, so labels are made
// harmless to its readers.
#pragma once

#include "base/buffer.h"
#include "stacks/tree.h"

enum folded_place {
	FOLDED_MAY_START_LINE = 1,
	FOLDED_MAY_END_LINE = 2,
};

// The label for `text`, which lies in `scratch` if it had to change. `places` are folded_place's.
struct span folded_label(struct span text, uint32_t places, struct buffer *scratch);

// Sorts the tree and writes its stacks to standard output.
struct error *folded_write(struct stack_tree *tree);
