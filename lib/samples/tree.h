// Samples merged by event, comm and stack. A flat tally is a tree whose stacks have one frame.
#pragma once

#include "samples/columns.h"

// Node numbers count from 1.
#define NO_PARENT 0

struct frame {
	uint64_t ip;
	enum cpu_mode mode;
	bool is_caller;
};

// What makes a node distinct. It is packed by shifts: hashing narrow members that were just written
// stalls the processor.
struct node_key {
	uint64_t location; // the file offset if there is one, else the address
	uint64_t lineage; // the parent; above it, the object's number plus one, or 0
	uint64_t context; // the flags and mode in a byte each, the event in two, the comm in four
};

enum { NODE_CALLER = 1 << 0, NODE_CUT = 1 << 1, NODE_HAS_OFFSET = 1 << 2 };

struct node {
	struct node_key key;
	uint64_t ip; // the first one seen: processes load one file at different addresses
	uint64_t samples, period;
};

static inline uint32_t node_parent(const struct node *node)
{
	return (uint32_t)node->key.lineage;
}

static inline bool node_has(const struct node *node, uint32_t flag)
{
	return node->key.context & flag;
}

// A stack is given frame by frame from its root, on one of several trails. Up to `depth` it is the
// same as the latest stack on that trail.
struct tree_position {
	uint32_t trail, depth;
	bool is_leaf, is_cut;
};

// A frame that is not yet in the tree. They wait so that their cache misses can overlap.
struct tree_step {
	struct node node; // without its parent; a leaf has the counts to add
	uint32_t hash, trail, depth;
};

enum { TREE_TRAILS = 64, TREE_STEPS = 48 };

// An all-zero tree is empty.
struct sample_tree {
	struct node *nodes;
	size_t count, capacity;
	struct node_slot *slots;
	uint32_t slot_mask, slots_used;

	// For each depth of the latest stack. Its hash is known at once, its node only later.
	struct trail {
		struct node_slot *levels;
		size_t capacity;
	} trails[TREE_TRAILS];
	struct tree_step steps[TREE_STEPS];
	size_t step_count;
};

void sample_tree_deinit(struct sample_tree *tree);

struct error *sample_tree_add(struct sample_tree *tree, const struct sample *sample,
			      const struct frame *frame, const struct place *place,
			      const struct tree_position *position);
// Call before reading the nodes.
struct error *sample_tree_settle(struct sample_tree *tree);
struct sample_columns node_columns(const struct node *node, const struct session *session);
