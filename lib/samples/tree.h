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

// An all-zero tree is empty.
struct sample_tree {
	struct node *nodes;
	size_t count, capacity;
	struct node_slot *slots;
	uint32_t slot_mask, slots_used;
};

void sample_tree_deinit(struct sample_tree *tree);

struct node_key node_key_of(const struct session *session, const struct sample *sample,
			    const struct frame *frame, bool is_cut, uint32_t parent);
// Finds the node, or adds it with this `ip`.
struct error *sample_tree_find(struct sample_tree *tree, const struct node_key *key, uint64_t ip,
			       uint32_t *node);
// Before these are looked for: waiting for the memory of many takes no longer than for one.
void sample_tree_prefetch(const struct sample_tree *tree, const struct node *wanted, size_t count);
struct error *sample_tree_count(struct sample_tree *tree, uint32_t node, uint64_t period);
struct sample_columns node_columns(const struct node *node, const struct session *session);
