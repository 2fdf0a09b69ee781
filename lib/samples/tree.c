#include "samples/tree.h"

#include "base/pages.h"

void sample_tree_deinit(struct sample_tree *tree)
{
	free(tree->nodes);
	free(tree->slots.items);
	for (size_t i = 0; i < TREE_TRAILS; i++)
		free(tree->trails[i].levels);
	*tree = (struct sample_tree){ 0 };
}

static inline bool has_key(const struct node *node, struct node_key key)
{
	return node->key.location == key.location && node->key.lineage == key.lineage &&
	       node->key.context == key.context;
}

static inline struct hash_slot *probe(const struct sample_tree *tree, struct node_key key,
				      uint32_t hash)
{
	for (uint32_t i = hash;; i++) {
		struct hash_slot *slot = hash_slot_at(&tree->slots, i);
		if (!slot->number ||
		    (slot->hash == hash && has_key(&tree->nodes[slot->number - 1], key)))
			return slot;
	}
}

static struct error *add_node(struct sample_tree *tree, const struct node *wanted, uint32_t *node)
{
	if (tree->count == tree->capacity) {
		if (tree->count > UINT32_MAX / 4)
			return error_no_memory();
		TRY(GROW(tree->nodes, tree->capacity, tree->count + 1));
		prefer_huge_pages(tree->nodes, tree->capacity * sizeof(*tree->nodes));
	}
	tree->nodes[tree->count++] = (struct node){ .key = wanted->key, .ip = wanted->ip };
	*node = (uint32_t)tree->count;
	return NULL;
}

// Most nodes come straight after their parent, as part of one new stack. Those are found there, and
// need no slot.
static struct error *find_node(struct sample_tree *tree, const struct node *wanted, uint32_t hash,
			       uint32_t *node)
{
	const uint32_t parent = node_parent(wanted);
	if (parent == tree->count)
		return add_node(tree, wanted, node);
	*node = parent + 1;
	if (has_key(&tree->nodes[parent], wanted->key))
		return NULL;

	if (hash_slots_are_full(&tree->slots, tree->slots_used))
		TRY(hash_slots_grow(&tree->slots));
	struct hash_slot *slot = probe(tree, wanted->key, hash);
	if (!slot->number) {
		TRY(add_node(tree, wanted, &slot->number));
		slot->hash = hash;
		tree->slots_used++;
	}
	*node = slot->number;
	return NULL;
}

static struct error *take_step(struct sample_tree *tree, struct tree_step *step)
{
	struct trail *trail = &tree->trails[step->trail];
	TRY(GROW(trail->levels, trail->capacity, (size_t)step->depth + 1));
	uint32_t *level = &trail->levels[step->depth];
	step->node.key.lineage |= step->depth ? level[-1] : NO_PARENT;
	TRY(find_node(tree, &step->node, step->hash, level));
	struct node *node = &tree->nodes[*level - 1];
	if (node->period + step->node.period < node->period)
		return error_create("the periods add up to more than 64 bits");
	node->samples += step->node.samples;
	node->period += step->node.period;
	return NULL;
}

// A step's slot is fetched well ahead, and the node that it names halfway there.
static void prefetch(const struct sample_tree *tree, const struct tree_step *far,
		     const struct tree_step *near)
{
	__builtin_prefetch(hash_slot_at(&tree->slots, far->hash));
	const struct hash_slot slot = *hash_slot_at(&tree->slots, near->hash);
	const struct node *likely =
		&tree->nodes[slot.hash == near->hash ? slot.number - !!slot.number : 0];
	__builtin_prefetch(likely);
	__builtin_prefetch(likely + 1);
}

struct error *sample_tree_take(struct sample_tree *tree, struct tree_step *steps, size_t count)
{
	enum { AHEAD = 32 };
	struct error *err = NULL;
	for (size_t i = 0; i < count && !tree->has_failed; i++) {
		if (tree->slots.items && i + AHEAD < count)
			prefetch(tree, &steps[i + AHEAD], &steps[i + AHEAD / 2]);
		err = take_step(tree, &steps[i]);
		tree->has_failed = err;
	}
	return err;
}

struct sample_columns node_columns(const struct node *node, const struct session *session)
{
	const struct node_key *key = &node->key;
	const uint32_t number = (uint32_t)(key->lineage >> 32);
	struct code_object *object = number ? *(struct code_object **)dict_value(
						      &session->objects.by_record, number - 1) :
					      NULL;
	return (struct sample_columns){
		.event = (uint16_t)(key->context >> 16),
		.comm = (uint32_t)(key->context >> 32),
		.samples = node->samples,
		.period = node->period,
		.mode = (uint8_t)(key->context >> 8),
		.ip = node->ip,
		.place = { object, key->location, node_has(node, NODE_HAS_OFFSET) },
	};
}
