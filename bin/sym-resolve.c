#include "base/pages.h"
#include "common/cli.h"
#include "resolve/missing.h"
#include "resolve/rows.h"

static struct table_options table = { .list_column = "ip" };
static struct catalog_options sources;
static const char *slide;
static bool lines, inlines;

static const struct cli_option options[] = {
	{ "archive", "DIR", "take files from this unpacked archive first",
	  .value = &sources.archive },
	{ "symbols", "FILE", "use this one file; addresses may be a list",
	  .value = &sources.symbols },
	{ "slide", "HEX", "listed addresses are this far above the file's", .value = &slide },
	{ "lines", NULL, "add `source` and `line`", .flag = &lines },
	{ "inlines", NULL, "also add a row for each inlined function", .flag = &inlines },
	CLI_COLUMN_OPTIONS(table),
	{ 0 },
};

static const struct cli_command command = {
	.name = "sym-resolve",
	.usage = "[--archive DIR | --symbols FILE] [OPTION...] [TABLE...]",
	.summary = "Name the function of each sample or address, or say in `status` why not.",
	.example = "echo ffffffff81000104 | sym-resolve --symbols System.map",
	.options = options,
};

static struct error *run(const char *const *operands, uint64_t slide_size)
{
	CLEANUP(resolver_deinit) struct resolver resolver = { 0 };
	TRY(resolver_init(&resolver, &sources));
	CLEANUP(resolve_rows_deinit)
	struct resolve_rows rows = { &resolver, table.list_column, .slide = slide_size };
	const struct table_filter filter = resolve_rows_filter(&rows);
	struct error *err = cli_filter(&filter, operands, &table);
	if (rows.bare_binding.status == STATUS_HIDDEN)
		cli_warn(
			"%s: every address is 0; read it as root, or after sysctl kernel.kptr_restrict=0",
			sources.symbols);
	return error_first(err, report_missing(&resolver, cli_warn));
}

int main(int argc, char **argv)
{
	prefer_huge_heap();
	const char *const *operands = cli_parse(&command, argc, argv);
	if (sources.archive && sources.symbols)
		cli_misuse("give --archive or --symbols, not both");
	if (slide && !sources.symbols)
		cli_misuse("--slide is for a list of addresses, with --symbols");
	sources.lines = inlines ? LINES_WITH_INLINES : lines ? LINES_ONLY : LINES_NONE;
	return cli_finish(run(operands, slide ? cli_hex("slide", slide) : 0));
}
