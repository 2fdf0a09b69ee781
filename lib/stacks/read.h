// Reading folded stacks, in any order and with repeats.
#pragma once

#include "stacks/tree.h"

enum folded_side {
	// One profile; or a comparison, if every line has two weights: `a;b BEFORE AFTER`.
	FOLDED_ALONE,
	// The sides of a comparison. Their labels are matched by stable_name().
	FOLDED_BEFORE,
	FOLDED_AFTER,
};

struct folded_options {
	enum folded_side side;
	// Leaves out each stack's first frame, where it has several.
	bool drops_root;
};

// Adds to the tree. `paths` ends in NULL; none means standard input.
struct error *folded_read(const char *const *paths, struct folded_options options,
			  struct stack_tree *tree);
