#include "base/contents.h"
#include "base/pages.h"
#include "common/cli.h"
#include "fold/job.h"
#include "fold/kallsyms_choice.h"
#include "fold/kallsyms_source.h"
#include "fold/unfold.h"

static struct fold_job job = {
	.columns = { .names = (const char *const[]){ "name" }, .count = 1 },
	.warn = cli_warn,
};
static struct cli_list column_names;
static struct table_options table;
static const char *emit, *layout, *encoding, *word_size, *anchor;
static bool stats, unfold;

static const struct cli_option options[] = {
	{ "blob", "FILE", "write the string table to FILE", .value = &job.blob_path },
	{ "stats", NULL, "print what each layout costs, not the rows", .flag = &stats },
	{ "emit", "c|kallsyms", "print C or the kernel's tables, not the rows", .value = &emit },
	{ "unfold", NULL, "read names back from `str_offset` and the --blob", .flag = &unfold },
	{ "column", "NAME", "fold this column; may be repeated", .list = &column_names },
	{ "join", NULL, "give a row's columns one record and one offset",
	  .flag = &job.columns.joined },
	{ "no-header", NULL, "the input is a bare list", .flag = &table.no_header },
	{ "prefix", "NAME", "C: start every name with this (ksym)", .value = &job.prefix },
	{ "layout", "RELEASE", "kallsyms: the order of the tables (6.4)", .value = &layout },
	{ "encoding", "NAME", "kallsyms: how addresses are stored", .value = &encoding },
	{ "word-size", "4|8", "kallsyms: the bytes in a pointer (8)", .value = &word_size },
	{ "anchor", "SYMBOL", "kallsyms: count addresses from this symbol", .value = &anchor },
	{ 0 },
};

static const struct cli_command command = {
	.name = "ksym-fold",
	.usage = "[OPTION...] [TABLE...]",
	.summary = "Fold strings into one tail-merged table, and add the column `str_offset`.\n"
		   "For folded stacks, use `sym-tally --folded`.",
	.example = "ksym-extract System.map | ksym-fold --blob names.bin",
	.options = options,
};

static bool emits(const char *language)
{
	return emit && strcmp(emit, language) == 0;
}

static void check_identifier(const char *option, const char *value)
{
	const char *allowed = "_0123456789abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ";
	if (value && (!value[0] || is_digit(value[0]) || value[strspn(value, allowed)]))
		cli_misuse("--%s: '%s' is not a C identifier", option, value);
}

static void check_columns(void)
{
	const struct fold_columns *columns = &job.columns;
	if (table.no_header && (unfold ? fold_offsets_per_row(columns) : columns->count) > 1)
		cli_misuse("a bare list has only one column");
	for (size_t i = 0; i < columns->count; i++) {
		if (!columns->names[i][0])
			cli_misuse("--column needs a name");
		for (size_t earlier = 0; earlier < i; earlier++)
			if (strcasecmp(columns->names[earlier], columns->names[i]) == 0)
				cli_misuse("--column: '%s' is given twice", columns->names[i]);
	}
}

static void check_options(void)
{
	if (emit && !emits("c") && !emits("kallsyms"))
		cli_misuse("--emit: '%s' is neither c nor kallsyms", emit);
	if (stats + unfold + (emit != NULL) > 1)
		cli_misuse("give only one of --stats, --emit and --unfold");
	if (unfold && !job.blob_path)
		cli_misuse("--unfold needs --blob FILE");
	if (job.blob_path && strcmp(job.blob_path, "-") == 0)
		cli_misuse("--blob needs a file, not '-'");
	if (job.prefix && !emits("c"))
		cli_misuse("--prefix needs --emit c");
	if ((layout || encoding || word_size || anchor) && !emits("kallsyms"))
		cli_misuse("--layout, --encoding, --word-size and --anchor need --emit kallsyms");
	if (emits("kallsyms") && (job.blob_path || job.columns.count > 1))
		cli_misuse("--emit kallsyms takes one column and writes no --blob");
	check_identifier("prefix", job.prefix);
	check_identifier("anchor", anchor);
	check_columns();
}

static struct error *run_unfold(const char *const *operands)
{
	CLEANUP(file_contents_deinit) struct file_contents blob = { 0 };
	TRY(file_contents_init(&blob, job.blob_path));
	CLEANUP(unfolder_deinit)
	struct unfolder unfolder = { &job.columns, .blob = blob.bytes, .blob_name = job.blob_path };
	const struct table_filter filter = unfolder_filter(&unfolder);
	table.list_column = fold_offsets_per_row(&job.columns) == 1 ? "str_offset" : NULL;
	return cli_filter(&filter, operands, &table);
}

static struct error *run_kallsyms(const char *const *operands, struct kallsyms_format format)
{
	const struct kallsyms_request request = { format, job.columns.names[0], anchor };
	AUTO(table_reader) *reader = NULL;
	TRY(table_reader_open(operands, &table, &reader));
	return kallsyms_emit(&request, reader);
}

static struct error *run_fold(const char *const *operands)
{
	job.output = emit ? FOLD_C : stats ? FOLD_STATS : FOLD_ROWS;
	job.prefix = job.prefix ? job.prefix : "ksym";
	AUTO(table_reader) *reader = NULL;
	TRY(table_reader_open(operands, &table, &reader));
	return fold_job_run(&job, reader);
}

int main(int argc, char **argv)
{
	prefer_huge_heap();
	const char *const *operands = cli_parse(&command, argc, argv);
	if (column_names.count) {
		job.columns.names = column_names.items;
		job.columns.count = column_names.count;
	}
	check_options();
	struct kallsyms_format format;
	if (cli_finish(kallsyms_choose_format(layout, encoding, word_size, &format)))
		return EXIT_MISUSE;
	if (unfold)
		return cli_finish(run_unfold(operands));
	table.list_column = job.columns.count == 1 ? job.columns.names[0] : NULL;
	return cli_finish(emits("kallsyms") ? run_kallsyms(operands, format) : run_fold(operands));
}
