#include "batch/merge.h"
#include "common/cli.h"

enum { EXIT_SOME_FAILED = 3 };

static struct merge_options merge = { .warn = cli_warn };
static bool captures, stacks;

static const struct cli_option options[] = {
	{ "batch", "DIR", "the batch that holds the reports", .value = &merge.batch },
	{ "captures", NULL, "say which captures to trust; exit 3 if any failed",
	  .flag = &captures },
	{ "stacks", NULL, "write the merged folded stacks", .flag = &stacks },
	{ "work", "DIR", "where failed jobs left their messages", .value = &merge.work },
	{ 0 },
};

static const struct cli_command command = {
	.name = "capture-merge",
	.usage = "--batch DIR [OPTION...] [PLAN]",
	.summary = "The last step of capture-batch: one table of functions from all its reports.",
	.example = "capture-merge --batch reports plan.tsv >functions.tsv",
	.options = options,
};

static struct error *run(const char *const *operands, bool *any_failed)
{
	AUTO(table_reader) *plan = NULL;
	TRY(table_reader_open(operands, &(const struct table_options){ 0 }, &plan));
	if (captures)
		return merge_captures(&merge, plan, any_failed);
	return stacks ? merge_stacks(&merge, plan) : merge_functions(&merge, plan);
}

int main(int argc, char **argv)
{
	const char *const *operands = cli_parse(&command, argc, argv);
	if (!merge.batch)
		cli_misuse("give --batch");
	if (captures && stacks)
		cli_misuse("give either --captures or --stacks");
	bool any_failed = false;
	const int status = cli_finish(run(operands, &any_failed));
	return any_failed ? EXIT_SOME_FAILED : status;
}
