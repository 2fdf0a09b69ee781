#include "base/output.h"
#include "common/cli.h"
#include "flame/svg.h"
#include "stacks/read.h"

static struct flame_options flame = { .title = "Flame graph", .resolution = FLAME_RESOLUTION };
static const char *before, *resolution;
static bool drops_root;

static const struct cli_option options[] = {
	{ "title", "TEXT", "the heading", .value = &flame.title },
	{ "icicle", NULL, "put the root on top", .flag = &flame.root_on_top },
	{ "before", "FILE", "colour by the change since these stacks", .value = &before },
	{ "absolute", NULL, "compare weights, not shares", .flag = &flame.absolute },
	{ "drop-root", NULL, "leave out each stack's first frame, the comm", .flag = &drops_root },
	{ "resolution", "N", "leave out frames under 1/N of the whole; 0 keeps all",
	  .value = &resolution },
	{ 0 },
};

static const struct cli_command command = {
	.name = "sym-flame",
	.usage = "[OPTION...] [FOLDED...]",
	.summary = "Draw folded stacks as a flame graph, in SVG with zoom and search.",
	.example = "sym-flame --before old/stacks.folded new/stacks.folded >change.svg",
	.options = options,
};

static struct error *run(const char *const *operands)
{
	CLEANUP(stack_tree_deinit) struct stack_tree tree = { 0 };
	TRY(stack_tree_init(&tree));
	if (before) {
		TRY(folded_read((const char *const[]){ before, NULL },
				(struct folded_options){ FOLDED_BEFORE, drops_root }, &tree));
		if (!tree.total_before)
			return error_create("%s: no stacks to compare with", before);
	}
	const struct folded_options reading = { before ? FOLDED_AFTER : FOLDED_ALONE, drops_root };
	TRY(folded_read(operands, reading, &tree));

	CLEANUP(buffer_deinit) struct buffer out = { 0 };
	buffer_put_string(&out, "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n");
	TRY(flame_put(&tree, &flame, &out));
	return output_flush(&out);
}

int main(int argc, char **argv)
{
	const char *const *operands = cli_parse(&command, argc, argv);
	if (resolution)
		flame.resolution = cli_decimal("resolution", resolution);
	return cli_finish(run(operands));
}
