#include <unistd.h>

#include "annotate/annotate.h"
#include "base/pages.h"
#include "common/cli.h"

static struct table_options table = { .list_column = "name" };
static const char *object, *arch_name, *archive_path, *context = "3";
static struct cli_list symbols;
static bool pretty, lines;

static const struct cli_option options[] = {
	{ "object", "FILE", "the file that holds the rows' code", .value = &object },
	{ "symbol", "NAME", "only this function; may be repeated", .list = &symbols },
	{ "arch", "NAME", "the architecture of an input that does not say", .value = &arch_name },
	{ "lines", NULL, "add `source` and `line`", .flag = &lines },
	{ "archive", "DIR", "with --lines: look here for debug files first",
	  .value = &archive_path },
	{ "pretty", NULL, "a view for people, not a table", .flag = &pretty },
	{ "context", "N", "in that view, instructions to show around a sample (3)",
	  .value = &context },
	CLI_COLUMN_OPTIONS(table),
	{ 0 },
};

static const struct cli_command command = {
	.name = "ins-annotate",
	.usage = "[OPTION...] [FILE...]",
	.summary = "A row for each instruction of an ELF file or kernel image, of objdump's text,\n"
		   "or of the functions that a table's rows name.",
	.example =
		"perf-samples --tally cap/perf.data | sym-resolve --archive cap | ins-annotate --pretty",
	.options = options,
};

static struct error *run(const char *const *operands, const struct arch *arch,
			 const struct pretty_style *style)
{
	CLEANUP(dict_deinit) struct dict names = DICT_OF(bool);
	for (size_t i = 0; i < symbols.count; i++) {
		uint32_t entry;
		TRY(dict_add(&names, span_of(symbols.items[i]), &entry, NULL));
	}
	CLEANUP(archive_deinit) struct archive archive = { 0 };
	if (lines)
		TRY(archive_init(&archive, archive_path));
	const struct annotate_options chosen = {
		.object = object,
		.arch = arch,
		.symbols = &names,
		.pretty = pretty ? style : NULL,
		.lines = lines ? &archive : NULL,
		.warn = cli_warn,
	};
	return annotate(operands, &table, &chosen);
}

int main(int argc, char **argv)
{
	prefer_huge_heap();
	const char *const *operands = cli_parse(&command, argc, argv);
	const struct arch *arch = NULL;
	if (arch_name)
		cli_check_option("arch", arch_require(span_of(arch_name), &arch));
	const struct pretty_style style = {
		.has_colour = isatty(STDOUT_FILENO) && !span_of(getenv("NO_COLOR")).size,
		.context = cli_decimal("context", context),
	};
	return cli_finish(run(operands, arch, &style));
}
