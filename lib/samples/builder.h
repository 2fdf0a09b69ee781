// Turns samples into the steps that grow a tree. Taking those is mostly waiting for memory, so it
// is done in batches, on another thread.
#pragma once

#include "base/parallel.h"
#include "samples/tree.h"

// Up to `depth`, a stack is the same as the latest one on its trail.
struct tree_position {
	uint32_t trail, depth;
	bool is_leaf, is_cut;
};

struct step_batch {
	struct tree_step *steps;
	size_t count, capacity;
};

// An all-zero builder has an empty tree.
struct tree_builder {
	// These belong to the other thread while it runs.
	_Alignas(CACHE_LINE) struct sample_tree tree;
	struct step_batch handed_over;

	_Alignas(CACHE_LINE) struct background background;
	struct step_batch filling;
	struct trail hashes[TREE_TRAILS];
	bool has_depth;
};

void tree_builder_deinit(struct tree_builder *builder);

// A stack is given frame by frame, towards its leaf.
struct error *tree_builder_add(struct tree_builder *builder, const struct sample *sample,
			       const struct frame *frame, const struct place *place,
			       const struct tree_position *position);
// Call before reading the tree.
struct error *tree_builder_settle(struct tree_builder *builder);
