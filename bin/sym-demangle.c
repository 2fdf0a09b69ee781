#include "common/cli.h"
#include "demangle/rows.h"
#include "demangle/text.h"

static struct table_options table;
static struct demangle_style style;
static bool text;

static const struct cli_option options[] = {
	{ "no-params", NULL, "short names: no parameters or return type", .letter = 'p',
	  .flag = &style.no_params },
	{ "hashes", NULL, "show Rust's hashes", .flag = &style.hashes },
	{ "text", NULL, "demangle the names inside any text, as c++filt does", .flag = &text },
	CLI_COLUMN_OPTIONS(table),
	{ 0 },
};

static const struct cli_command command = {
	.name = "sym-demangle",
	.usage = "[OPTION...] [FILE...]",
	.summary = "Add the columns `demangled` and `lang` for C++, Rust, D, OCaml and Java names.",
	.example = "nm -j a.out | sym-demangle",
	.options = options,
};

int main(int argc, char **argv)
{
	const char *const *operands = cli_parse(&command, argc, argv);
	if (text && (table.list_column || table.no_header))
		cli_misuse("--text reads no table, so --column and --no-header do not apply");
	if (!table.list_column)
		table.list_column = "name";

	CLEANUP(demangle_job_deinit) struct demangle_job job = { .style = style, .warn = cli_warn };
	if (text)
		return cli_finish(demangle_text(&job, operands));
	struct demangle_rows rows = { .job = &job, .name_column = table.list_column };
	const struct table_filter filter = demangle_rows_filter(&rows);
	return cli_finish(cli_filter(&filter, operands, &table));
}
