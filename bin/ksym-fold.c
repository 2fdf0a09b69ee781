#include <unistd.h>

#include "base/file.h"
#include "common/cli.h"
#include "fold/offsets.h"
#include "fold/stats.h"
#include "fold/tails.h"
#include "fold/unfold.h"

static struct fold_columns columns = { .names = (const char *const[]){ "name" }, .count = 1 };
static struct cli_list column_names;
static struct table_options table;
static const char *blob_path;
static bool stats, unfold;

static const struct cli_option options[] = {
	{ "blob", "FILE", "write the string table to FILE", .value = &blob_path },
	{ "stats", NULL, "print what each layout costs, not the rows", .flag = &stats },
	{ "unfold", NULL, "read names back from `str_offset` and the --blob", .flag = &unfold },
	{ "column", "NAME", "fold this column; may be repeated", .list = &column_names },
	{ "join", NULL, "give a row's columns one record and one offset", .flag = &columns.joined },
	{ "no-header", NULL, "the input is a bare list", .flag = &table.no_header },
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

static struct error *run_unfold(const char *const *operands)
{
	CLEANUP(file_contents_deinit) struct file_contents blob = { 0 };
	TRY(file_contents_init(&blob, blob_path));
	CLEANUP(unfolder_deinit)
	struct unfolder unfolder = { .columns = &columns,
				     .blob = blob.bytes,
				     .blob_name = blob_path };
	const struct table_filter filter = unfolder_filter(&unfolder);
	table.list_column = fold_offsets_per_row(&columns) == 1 ? "str_offset" : NULL;
	return cli_filter(&filter, operands, &table);
}

static struct error *write_blob(const struct tails *tails, const struct pool *strings)
{
	CLEANUP(buffer_deinit) struct buffer blob = { 0 };
	TRY(tails_put_table(tails, strings, &blob));
	return file_replace(blob_path, buffer_span(&blob));
}

static struct error *run_fold(const char *const *operands)
{
	table.list_column = columns.count == 1 ? columns.names[0] : NULL;
	AUTO(table_reader) *reader = NULL;
	TRY(table_reader_open(operands, &table, &reader));
	CLEANUP(fold_rows_deinit)
	struct fold_rows rows = { .columns = &columns, .keeps_lines = !stats, .warn = cli_warn };
	TRY(fold_rows_bind(&rows, table_reader_header(reader)));
	TRY(table_reader_each(reader, fold_rows_add, &rows));
	if (columns.joined)
		TRY(fold_rows_join(&rows));

	const struct pool *strings = columns.joined ? &rows.records : &rows.fields;
	CLEANUP(tails_deinit) struct tails tails = { 0 };
	TRY(tails_init(&tails, strings));
	if (blob_path)
		TRY(write_blob(&tails, strings));
	if (!stats)
		return fold_write_offsets(&rows, table_reader_header(reader), tails.offsets);
	CLEANUP(buffer_deinit) struct buffer out = { 0 };
	TRY(fold_put_stats(&rows, &out));
	return file_flush(STDOUT_FILENO, &out, "stdout");
}

int main(int argc, char **argv)
{
	const char *const *operands = cli_parse(&command, argc, argv);
	if (column_names.count) {
		columns.names = column_names.items;
		columns.count = column_names.count;
	}
	if (unfold && !blob_path)
		cli_misuse("--unfold needs --blob FILE");
	return cli_finish(unfold ? run_unfold(operands) : run_fold(operands));
}
