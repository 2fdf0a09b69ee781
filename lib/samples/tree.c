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

static inline struct node_slot *probe(const struct sample_tree *tree, const struct node_key *key,
				      uint32_t hash)
{
	for (uint32_t i = hash;; i++) {
		struct node_slot *slot = &tree->slots[i & tree->slot_mask];
		if (!slot->node || (slot->hash == hash && memcmp(&tree->nodes[slot->node - 1].key,
								 key, sizeof(*key)) == 0))
			return slot;
	}
}

static uint32_t hash_key(const struct node_key *key)
{
	return (uint32_t)hash_span(SPAN_OF_VALUE(*key));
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
		const uint32_t hash = hash_key(&tree->nodes[i].key);
		*probe(tree, &tree->nodes[i].key, hash) = (struct node_slot){ hash, i + 1 };
	}
	return NULL;
}

struct error *sample_tree_descend(struct sample_tree *tree, const struct session *session,
				  const struct sample *sample, struct frame frame, bool is_cut,
				  uint32_t parent, uint32_t *node)
{
	if (tree->count >= tree->slot_mask / 2)
		TRY(grow(tree));
	const struct place place =
		machine_place(&session->machine, sample->process, frame.mode, frame.ip);
	const struct node_key key = {
		.location = place.has_offset ? place.file_offset : frame.ip,
		.parent = parent,
		.object = place.object ? place.object->number + 1 : 0,
		.comm = sample->comm,
		.event = (uint16_t)sample->event,
		.mode = (uint8_t)frame.mode,
		.flags = (uint8_t)((frame.is_caller ? NODE_CALLER : 0) | (is_cut ? NODE_CUT : 0) |
				   (place.has_offset ? NODE_HAS_OFFSET : 0)),
	};
	const uint32_t hash = hash_key(&key);
	struct node_slot *slot = probe(tree, &key, hash);
	if (!slot->node) {
		tree->nodes[tree->count++] = (struct node){ .key = key, .ip = frame.ip };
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
	struct code_object *object =
		key->object ? *(struct code_object **)dict_value(&session->objects.by_record,
								 key->object - 1) :
			      NULL;
	return (struct sample_columns){
		.event = key->event,
		.comm = key->comm,
		.samples = node->samples,
		.period = node->period,
		.mode = key->mode,
		.ip = node->ip,
		.place = { object, key->location, key->flags & NODE_HAS_OFFSET },
	};
}
