#include "stacks/tree.h"

#include "base/dict_order.h"
#include "base/hash.h"
#include "base/memory.h"
#include "base/sort.h"

// Linear probing, at most half full. A free place has the root for its child.
struct stack_edge {
	uint32_t parent, label, child;
};

static struct stack_edge *find_edge(const struct stack_tree *tree, uint32_t parent, uint32_t label)
{
	const uint32_t key[] = { parent, label };
	for (uint64_t i = hash_span(SPAN_OF_VALUE(key));; i++) {
		struct stack_edge *edge = &tree->edges[i & (tree->edge_capacity - 1)];
		if (edge->child == STACK_ROOT || (edge->parent == parent && edge->label == label))
			return edge;
	}
}

static struct error *make_room(struct stack_tree *tree)
{
	enum { EDGES_AT_FIRST = 256 };
	if (tree->node_count > UINT32_MAX / 4)
		return error_no_memory();
	TRY(GROW(tree->nodes, tree->node_capacity, (size_t)tree->node_count + 1));
	if (tree->node_count < tree->edge_capacity / 2)
		return NULL;
	free(tree->edges);
	tree->edge_capacity = MAX(tree->edge_capacity * 2, (size_t)EDGES_AT_FIRST);
	TRY(ALLOCATE(tree->edges, tree->edge_capacity));
	for (uint32_t i = STACK_ROOT + 1; i < tree->node_count; i++) {
		const struct stack_node *node = &tree->nodes[i];
		*find_edge(tree, node->parent, node->label) =
			(struct stack_edge){ node->parent, node->label, i };
	}
	return NULL;
}

struct error *stack_tree_init(struct stack_tree *tree)
{
	*tree = (struct stack_tree){ 0 };
	TRY(make_room(tree));
	tree->nodes[tree->node_count++] = (struct stack_node){ 0 };
	return dict_add(&tree->labels, SPAN(""), &tree->nodes[STACK_ROOT].label, NULL);
}

void stack_tree_deinit(struct stack_tree *tree)
{
	dict_deinit(&tree->labels);
	free(tree->nodes);
	free(tree->edges);
}

struct error *stack_tree_child(struct stack_tree *tree, uint32_t parent, uint32_t label,
			       uint32_t *child)
{
	*child = find_edge(tree, parent, label)->child;
	if (*child != STACK_ROOT)
		return NULL;
	TRY(make_room(tree));
	*child = tree->node_count++;
	tree->nodes[*child] = (struct stack_node){ .parent = parent, .label = label };
	*find_edge(tree, parent, label) = (struct stack_edge){ parent, label, *child };
	return NULL;
}

struct error *stack_tree_weigh(struct stack_tree *tree, uint32_t node, uint64_t weight,
			       uint64_t weight_before)
{
	if (__builtin_add_overflow(tree->total, weight, &tree->total) ||
	    __builtin_add_overflow(tree->total_before, weight_before, &tree->total_before))
		return error_create("the stacks' weights add up to more than 64 bits hold");
	stack_tree_node(tree, node)->weight += weight;
	stack_tree_node(tree, node)->weight_before += weight_before;
	return NULL;
}

struct error *stack_tree_weight_under(const struct stack_tree *tree, struct span label,
				      uint64_t *weight)
{
	const uint32_t wanted = dict_find(&tree->labels, label);
	AUTO_FREE bool *is_under = NULL;
	TRY(ALLOCATE(is_under, tree->node_count));
	*weight = 0;
	for (uint32_t i = STACK_ROOT + 1; i < tree->node_count; i++) {
		const struct stack_node *node = stack_tree_node(tree, i);
		is_under[i] = node->label == wanted || is_under[node->parent];
		*weight += is_under[i] ? node->weight : 0;
	}
	return NULL;
}

struct error *stack_tree_sort(struct stack_tree *tree)
{
	AUTO_FREE uint32_t *labels = NULL;
	AUTO_FREE uint32_t *ranks = NULL;
	TRY(dict_sorted_entries(&tree->labels, &labels));
	TRY(ALLOCATE(ranks, tree->labels.count));
	for (uint32_t i = 0; i < tree->labels.count; i++)
		ranks[labels[i]] = i;

	const uint32_t count = tree->node_count - 1;
	AUTO_FREE struct sort_item *items = NULL;
	TRY(ALLOCATE(items, count));
	for (uint32_t node = 1; node <= count; node++)
		items[node - 1] =
			(struct sort_item){ ranks[stack_tree_node(tree, node)->label], node };
	TRY(sort_by_key(items, count));

	for (uint32_t i = count; i--;) {
		struct stack_node *node = stack_tree_node(tree, (uint32_t)items[i].value);
		struct stack_node *parent = stack_tree_node(tree, node->parent);
		node->next_sibling = parent->first_child;
		parent->first_child = (uint32_t)items[i].value;
	}
	return NULL;
}

bool stack_walk_next(struct stack_walk *walk, const struct stack_tree *tree)
{
	const struct stack_node *node = stack_tree_node(tree, walk->node);
	if (node->first_child) {
		walk->node = node->first_child;
		walk->depth++;
		return true;
	}
	for (; walk->depth && !node->next_sibling; walk->depth--)
		node = stack_tree_node(tree, node->parent);
	walk->node = node->next_sibling;
	return walk->node != STACK_ROOT;
}
