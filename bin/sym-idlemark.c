#include "base/output.h"
#include "common/cli.h"
#include "idle/mark.h"

static struct table_options table = { .list_column = "name" };
static bool drop, only, print_list;
static const char *arch_name, *replacement;
static struct cli_list additions;

static const struct cli_option options[] = {
	{ "drop", NULL, "leave out the idle rows", .flag = &drop },
	{ "only", NULL, "leave out the busy rows", .flag = &only },
	{ "list", NULL, "print the idle names, and read no table", .flag = &print_list },
	{ "add", "FILE", "add the names in FILE to the list", .list = &additions },
	{ "replace", "FILE", "use the names in FILE, not the built-in ones",
	  .value = &replacement },
	{ "arch", "NAME", "the architecture of rows that name none", .value = &arch_name },
	CLI_COLUMN_OPTIONS(table),
	{ 0 },
};

static const struct cli_command command = {
	.name = "sym-idlemark",
	.usage = "[OPTION...] [TABLE...]",
	.summary = "Add the column `idle`: 1 for a kernel function that waits for work.",
	.example = "ksym-extract /proc/kallsyms | sym-idlemark --only",
	.options = options,
};

static struct error *run(const char *const *operands, uint32_t arches)
{
	CLEANUP(idle_list_deinit) struct idle_list list = IDLE_LIST_EMPTY;
	TRY(replacement ? idle_list_add_file(&list, replacement) : idle_list_add_built_in(&list));
	for (size_t i = 0; i < additions.count; i++)
		TRY(idle_list_add_file(&list, additions.items[i]));

	if (print_list) {
		CLEANUP(buffer_deinit) struct buffer out = { 0 };
		idle_list_put(&list, arches, &out);
		return output_flush(&out);
	}
	struct idle_marker marker = {
		.list = &list,
		.name_column = table.list_column,
		.arches = arches,
		.keep = drop ? KEEP_BUSY :
			only ? KEEP_IDLE :
			       KEEP_ALL,
	};
	const struct table_filter filter = idle_marker_filter(&marker);
	return cli_filter(&filter, operands, &table);
}

int main(int argc, char **argv)
{
	const char *const *operands = cli_parse(&command, argc, argv);
	if (drop && only)
		cli_misuse("--drop and --only together would leave nothing");
	const struct arch *arch = NULL;
	if (arch_name)
		cli_check_option("arch", arch_require(span_of(arch_name), &arch));
	return cli_finish(run(operands, idle_arch_set(arch)));
}
