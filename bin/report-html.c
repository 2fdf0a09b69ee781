#include "common/cli.h"
#include "report/page.h"

static const char *title, *before_directory;
static bool is_batch, absolute, by_object;

static const struct cli_option options[] = {
	{ "title", "TEXT", "the heading; by default the directory", .value = &title },
	{ "batch", NULL, "write a batch's index page", .flag = &is_batch },
	{ "before", "DIR", "show the change since this report or batch",
	  .value = &before_directory },
	{ "absolute", NULL, "with --before: compare periods, not shares", .flag = &absolute },
	{ "by-object", NULL, "with --before: match the object's file name too",
	  .flag = &by_object },
	{ 0 },
};

static const struct cli_command command = {
	.name = "report-html",
	.usage = "[OPTION...] DIR",
	.summary = "Write the tables and stacks in DIR as one self-contained page.",
	.example = "report-html --title 'web tier' report >report/report.html",
	.options = options,
};

static struct error *run(const char *directory)
{
	CLEANUP(report_folder_deinit) struct report_folder folder = { 0 };
	TRY(report_folder_init(&folder, directory));
	if (!before_directory)
		return is_batch ? page_write_batch(title, &folder) :
				  page_write_report(title, &folder);

	CLEANUP(report_folder_deinit) struct report_folder before = { 0 };
	TRY(report_folder_init(&before, before_directory));
	const struct page_comparison sides = { &before, &folder, absolute, by_object, cli_warn };
	return page_write_comparison(title, &sides);
}

int main(int argc, char **argv)
{
	const char *const *operands = cli_parse(&command, argc, argv);
	if (!operands[0] || operands[1])
		cli_misuse("give one directory");
	if (before_directory ? is_batch : absolute || by_object)
		cli_misuse("--before goes with --absolute and --by-object, and not with --batch");
	if (!title)
		title = operands[0];
	return cli_finish(run(operands[0]));
}
