// Stacks merged by their frames' labels. Nodes are numbered in order of arrival, so a parent comes
// before its children.
#pragma once

#include "base/dict.h"

// The root has no label, and is nobody's child or sibling, so its number also ends those lists.
enum { STACK_ROOT = 0 };

// Stands for the callers that a stack has lost.
#define CUT_LABEL "[cut]"

struct stack_node {
	uint32_t parent, label;
	uint32_t first_child, next_sibling; // set by stack_tree_sort()
	// Of the stacks that end here. A comparison also has what they weighed before.
	uint64_t weight, weight_before;
};

struct stack_tree {
	struct dict labels;
	struct stack_node *nodes;
	size_t node_capacity;
	uint32_t node_count;
	// Children by parent and label. Unlike a dict, it answers from one cache line.
	struct stack_edge *edges;
	size_t edge_capacity;
	uint64_t total, total_before;
};

struct error *stack_tree_init(struct stack_tree *tree);
void stack_tree_deinit(struct stack_tree *tree);

// Finds the child of that label, which is an entry of `labels`, or adds it.
struct error *stack_tree_child(struct stack_tree *tree, uint32_t parent, uint32_t label,
			       uint32_t *child);
// Fails if a total would overflow, so no sum of nodes can.
struct error *stack_tree_weigh(struct stack_tree *tree, uint32_t node, uint64_t weight,
			       uint64_t weight_before);
// Of the stacks that have a frame with this label.
struct error *stack_tree_weight_under(const struct stack_tree *tree, struct span label,
				      uint64_t *weight);
// Links each node's children in the bytewise order of their labels.
struct error *stack_tree_sort(struct stack_tree *tree);

static inline struct stack_node *stack_tree_node(const struct stack_tree *tree, uint32_t node)
{
	return &tree->nodes[node];
}

static inline struct span stack_tree_label(const struct stack_tree *tree, uint32_t node)
{
	return tree->labels.keys[stack_tree_node(tree, node)->label];
}

// Steps through a sorted tree, each node before its children. Starts all-zero, at the root.
struct stack_walk {
	uint32_t node, depth;
};

// False once every node has been visited.
bool stack_walk_next(struct stack_walk *walk, const struct stack_tree *tree);
