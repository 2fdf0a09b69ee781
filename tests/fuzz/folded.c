// Any bytes as folded stacks: read alone and as both sides of a comparison, then drawn.
#include "base/memory.h"
#include "flame/svg.h"
#include "stacks/read.h"
#include "stacks/write.h"
#include "target.h"

// A walk meets every node once, and no weight is lost.
static void check_tree(const struct stack_tree *tree)
{
	uint64_t weight = 0, nodes = 1;
	for (struct stack_walk walk = { 0 }; stack_walk_next(&walk, tree); nodes++)
		weight += stack_tree_node(tree, walk.node)->weight;
	if (nodes != tree->node_count || weight != tree->total)
		abort();
}

static struct error *draw(const char *path, bool compares)
{
	const char *const paths[] = { path, NULL };
	CLEANUP(stack_tree_deinit) struct stack_tree tree = { 0 };
	CLEANUP(buffer_deinit) struct buffer out = { 0 };
	TRY(stack_tree_init(&tree));
	if (compares)
		TRY(folded_read(paths, (struct folded_options){ FOLDED_BEFORE, true }, &tree));
	TRY(folded_read(paths,
			(struct folded_options){ compares ? FOLDED_AFTER : FOLDED_ALONE, false },
			&tree));
	TRY(flame_put(&tree, &(const struct flame_options){ .resolution = FLAME_RESOLUTION },
		      &out));
	check_tree(&tree);
	return NULL;
}

static void check_label(struct span text)
{
	CLEANUP(buffer_deinit) struct buffer scratch = { 0 };
	const struct span label =
		folded_label(text, FOLDED_MAY_START_LINE | FOLDED_MAY_END_LINE, &scratch);
	if (span_find(label, ';') || span_find(label, '\n') || span_starts(label, "#"))
		abort();
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	const char *path = fuzz_file(data, size);
	error_destroy(draw(path, false));
	error_destroy(draw(path, true));
	check_label((struct span){ (const char *)data, size });
	return 0;
}
