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

// What makes a node distinct. Compared as bytes, so it has no padding.
struct node_key {
	uint64_t location; // the file offset if there is one, else the address
	uint32_t parent;
	uint32_t object; // its number plus one, or 0
	uint32_t comm;
	uint16_t event;
	uint8_t mode;
	uint8_t flags;
};

enum { NODE_CALLER = 1 << 0, NODE_CUT = 1 << 1, NODE_HAS_OFFSET = 1 << 2 };

struct node {
	struct node_key key;
	uint64_t ip; // the first one seen: processes load one file at different addresses
	uint64_t samples, period;
};

// An all-zero tree is empty.
struct sample_tree {
	struct node *nodes;
	size_t count, capacity;
	struct node_slot *slots;
	uint32_t slot_mask;
};

void sample_tree_deinit(struct sample_tree *tree);

// Finds or adds the node for `frame` below `parent`.
struct error *sample_tree_descend(struct sample_tree *tree, const struct session *session,
				  const struct sample *sample, struct frame frame, bool is_cut,
				  uint32_t parent, uint32_t *node);
struct error *sample_tree_count(struct sample_tree *tree, uint32_t node, uint64_t period);
struct sample_columns node_columns(const struct node *node, const struct session *session);
