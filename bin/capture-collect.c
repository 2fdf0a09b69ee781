#include "common/cli.h"
#include "pack/collect.h"

static struct collect_options chosen = { .sources.prefers_live_kernel = true, .warn = cli_warn };

static const struct cli_option options[] = {
	{ "output", "DIR", "put the files in this directory", 'o', .value = &chosen.directory },
	{ "archive", "DIR", "take files from this archive first",
	  .value = &chosen.sources.archive },
	{ "symbols-only", NULL, "store symbol tables, not code", .flag = &chosen.symbols_only },
	{ "kernel-image", "FILE", "add this boot image", .value = &chosen.sources.kernel_image },
	{ 0 },
};

static const struct cli_command command = {
	.name = "capture-collect",
	.usage = "-o DIR [OPTION...] [TABLE...]",
	.summary =
		"Copy the files that rows of perf-samples need into a directory, as a pack has them.",
	.example = "perf-samples --stacks perf.data | capture-collect -o files",
	.options = options,
};

static struct error *run(const char *const *operands)
{
	AUTO(table_reader) *rows = NULL;
	TRY(table_reader_open(operands, &(const struct table_options){ 0 }, &rows));
	return collect(rows, &chosen);
}

int main(int argc, char **argv)
{
	const char *const *operands = cli_parse(&command, argc, argv);
	if (!chosen.directory)
		cli_misuse("give -o DIR");
	return cli_finish(run(operands));
}
