#include "samples/builder.h"

#include "base/hash.h"

// Enough to pay for starting a thread, and few enough to stay in the cache.
enum { BATCH_STEPS = 8192 };

void tree_builder_deinit(struct tree_builder *builder)
{
	error_destroy(background_wait(&builder->background));
	sample_tree_deinit(&builder->tree);
	free(builder->handed_over.steps);
	free(builder->filling.steps);
	for (size_t i = 0; i < TREE_TRAILS; i++)
		free(builder->hashes[i].levels);
	*builder = (struct tree_builder){ 0 };
}

static struct error *take_batch(void *context, size_t index)
{
	(void)index;
	struct tree_builder *builder = context;
	return sample_tree_take(&builder->tree, builder->handed_over.steps,
				builder->handed_over.count);
}

static struct error *hand_over(struct tree_builder *builder)
{
	struct error *err = background_wait(&builder->background);
	const struct step_batch taken = builder->handed_over;
	builder->handed_over = builder->filling;
	builder->filling = (struct step_batch){ taken.steps, 0, taken.capacity };
	return err;
}

struct error *tree_builder_settle(struct tree_builder *builder)
{
	TRY(hand_over(builder));
	return take_batch(builder, 0);
}

struct error *tree_builder_add(struct tree_builder *builder, const struct sample *sample,
			       const struct frame *frame, const struct place *place,
			       const struct tree_position *position)
{
	struct trail *trail = &builder->hashes[position->trail];
	struct step_batch *batch = &builder->filling;
	TRY(GROW(trail->levels, trail->capacity, (size_t)position->depth + 1));
	TRY(GROW(batch->steps, batch->capacity, batch->count + 1));

	const uint64_t object = place->object ? place->object->number + 1 : 0;
	const uint64_t flags = (frame->is_caller ? NODE_CALLER : 0) |
			       (position->is_cut ? NODE_CUT : 0) |
			       (place->has_offset ? NODE_HAS_OFFSET : 0);
	const struct node_key key = {
		.location = place->has_offset ? place->file_offset : frame->ip,
		.lineage = object << 32,
		.context = (uint64_t)sample->comm << 32 | sample->event << 16 | frame->mode << 8 |
			   flags,
	};
	// The parent's hash stands in for its number, which is not yet known.
	uint32_t *hash = &trail->levels[position->depth];
	const uint64_t words[] = { key.location, key.lineage | (position->depth ? hash[-1] : 0),
				   key.context };
	*hash = (uint32_t)hash_span(SPAN_OF_VALUE(words));
	batch->steps[batch->count++] = (struct tree_step){
		{ key, frame->ip, position->is_leaf, position->is_leaf ? sample->period : 0 },
		*hash,
		position->trail,
		position->depth,
	};
	builder->has_depth |= position->depth > 0;
	if (batch->count < BATCH_STEPS)
		return NULL;
	// A tally's steps are quick, and the other processor is better spent on loading symbols.
	if (!builder->has_depth)
		return tree_builder_settle(builder);
	TRY(hand_over(builder));
	return background_start(&builder->background, take_batch, builder);
}
