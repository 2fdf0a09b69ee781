#include "batch/plan.h"
#include "common/cli.h"

static struct plan_options plan = { .warn = cli_warn };
static bool ends_in_null;

static const struct cli_option options[] = {
	{ "batch", "DIR", "the batch, whose finished reports need no job", .value = &plan.batch },
	{ "work", "DIR", "describe the remaining jobs here", .value = &plan.work },
	{ "settings", "TEXT", "a report made under other settings is redone",
	  .value = &plan.settings },
	{ "null", NULL, "names on stdin end in NUL", '0', .flag = &ends_in_null },
	{ 0 },
};

static const struct cli_command command = {
	.name = "capture-plan",
	.usage = "--batch DIR --work DIR [OPTION...] [ARCHIVE...]",
	.summary =
		"The first step of capture-batch: list the archives, and what remains to be done.",
	.example = "capture-plan --batch reports --work work archives >plan.tsv",
	.options = options,
};

int main(int argc, char **argv)
{
	const char *const *operands = cli_parse(&command, argc, argv);
	if (!plan.batch || !plan.work)
		cli_misuse("give --batch and --work");
	plan.terminator = ends_in_null ? '\0' : '\n';
	return cli_finish(plan_write(&plan, operands));
}
