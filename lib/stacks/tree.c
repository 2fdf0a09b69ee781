#include "stacks/tree.h"

#include "base/dict_order.h"
#include "base/memory.h"
#include "base/sort.h"

struct error *stack_tree_init(struct stack_tree *tree)
{
	*tree = (struct stack_tree){ .nodes = DICT_OF(struct stack_node) };
	uint32_t entry;
	TRY(dict_add(&tree->labels, SPAN(""), &entry, NULL));
	return dict_add(&tree->nodes, SPAN("root"), &entry, NULL);
}

void stack_tree_deinit(struct stack_tree *tree)
{
	dict_deinit(&tree->labels);
	dict_deinit(&tree->nodes);
}

struct error *stack_tree_child(struct stack_tree *tree, uint32_t parent, struct span label,
			       uint32_t *child)
{
	uint32_t key[2] = { parent };
	bool added;
	TRY(dict_add(&tree->labels, label, &key[1], NULL));
	TRY(dict_add(&tree->nodes, SPAN_OF_VALUE(key), child, &added));
	if (added)
		*stack_tree_node(tree, *child) =
			(struct stack_node){ .parent = parent, .label = key[1] };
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
	TRY(ALLOCATE(is_under, tree->nodes.count));
	*weight = 0;
	for (uint32_t i = STACK_ROOT + 1; i < tree->nodes.count; i++) {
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

	const uint32_t count = tree->nodes.count - 1;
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
