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

// Stacks come on one of several trails, which remember a number for each depth of their latest.
enum { TREE_TRAILS = 64 };

struct trail {
	uint32_t *levels;
	size_t capacity;
};

// One frame. Its parent is the one that its trail last had at the depth before.
struct tree_step {
	struct node node; // without its parent; a leaf has the counts to add
	uint32_t hash; // of the whole stack up to here
	uint32_t trail, depth;
};

// An all-zero tree is empty.
struct sample_tree {
	struct node *nodes;
	size_t count, capacity;
	struct hash_slots slots; // not a dict, which would need twice the memory
	uint32_t slots_used;
	struct trail trails[TREE_TRAILS]; // of nodes
	bool has_failed; // later steps would build on one that was not taken, so they are dropped
};

void sample_tree_deinit(struct sample_tree *tree);

// Finds or adds each step's node, and adds its counts.
struct error *sample_tree_take(struct sample_tree *tree, struct tree_step *steps, size_t count);
struct sample_columns node_columns(const struct node *node, const struct session *session);
