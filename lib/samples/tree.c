#include "samples/tree.h"

#include "base/hash.h"

// Not a dict: every frame of every sample comes through here, and this needs half the memory.
enum { SLOTS_AT_FIRST = 1024 };

struct node_slot {
	uint32_t hash, node;
};

void sample_tree_deinit(struct sample_tree *tree)
{
	free(tree->nodes);
	free(tree->slots);
	*tree = (struct sample_tree){ 0 };
}

static inline struct node_slot *probe(const struct sample_tree *tree, struct node_key key,
				      uint32_t hash)
{
	for (uint32_t i = hash;; i++) {
		struct node_slot *slot = &tree->slots[i & tree->slot_mask];
		if (!slot->node)
			return slot;
		const struct node_key *other = &tree->nodes[slot->node - 1].key;
		if (slot->hash == hash && other->location == key.location &&
		    other->lineage == key.lineage && other->context == key.context)
			return slot;
	}
}

static inline uint32_t hash_key(struct node_key key)
{
	const uint64_t words[] = { key.location, key.lineage, key.context };
	return (uint32_t)hash_span(SPAN_OF_VALUE(words));
}

static struct error *grow(struct sample_tree *tree)
{
	if (tree->slot_mask > UINT32_MAX / 4)
		return error_no_memory();
	const size_t slot_count = MAX(2 * ((size_t)tree->slot_mask + 1), (size_t)SLOTS_AT_FIRST);
	TRY(GROW(tree->nodes, tree->capacity, slot_count / 2));
	struct node_slot *slots;
	TRY(ALLOCATE(slots, slot_count));
	free(tree->slots);
	tree->slots = slots;
	tree->slot_mask = (uint32_t)slot_count - 1;
	for (uint32_t i = 0; i < tree->count; i++) {
		const uint32_t hash = hash_key(tree->nodes[i].key);
		*probe(tree, tree->nodes[i].key, hash) = (struct node_slot){ hash, i + 1 };
	}
	return NULL;
}

struct error *sample_tree_descend(struct sample_tree *tree, const struct session *session,
				  const struct sample *sample, const struct frame *frame,
				  bool is_cut, uint32_t parent, uint32_t *node)
{
	if (tree->count >= tree->slot_mask / 2)
		TRY(grow(tree));
	const struct place place =
		machine_place(&session->machine, sample->process, frame->mode, frame->ip);
	const uint64_t object = place.object ? place.object->number + 1 : 0;
	const uint64_t flags = (frame->is_caller ? NODE_CALLER : 0) | (is_cut ? NODE_CUT : 0) |
			       (place.has_offset ? NODE_HAS_OFFSET : 0);
	const struct node_key key = {
		.location = place.has_offset ? place.file_offset : frame->ip,
		.lineage = object << 32 | parent,
		.context = (uint64_t)sample->comm << 32 | sample->event << 16 | frame->mode << 8 |
			   flags,
	};
	const uint32_t hash = hash_key(key);
	struct node_slot *slot = probe(tree, key, hash);
	if (!slot->node) {
		tree->nodes[tree->count++] = (struct node){ .key = key, .ip = frame->ip };
		*slot = (struct node_slot){ hash, (uint32_t)tree->count };
	}
	*node = slot->node;
	return NULL;
}

struct error *sample_tree_count(struct sample_tree *tree, uint32_t node, uint64_t period)
{
	struct node *leaf = &tree->nodes[node - 1];
	if (leaf->period + period < period)
		return error_create("the periods add up to more than 64 bits");
	leaf->samples++;
	leaf->period += period;
	return NULL;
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
