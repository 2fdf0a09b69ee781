#include "base/output.h"
#include "base/pages.h"
#include "common/cli.h"
#include "unpack/layout.h"

static const char *scratch;
static bool null_terminated;

static const struct cli_option options[] = {
	{ "output", "DIR", "unpack here, if there is a need; it must not exist", 'o',
	  .value = &scratch },
	{ "null", NULL, "write the two paths bare, each ended by NUL", '0',
	  .flag = &null_terminated },
	{ 0 },
};

static const struct cli_command command = {
	.name = "capture-unpack",
	.usage = "-o DIR [-0] ARCHIVE",
	.summary = "Unpack an archive safely, and say where its capture and its symbols are.",
	.example = "capture-unpack -o cap archive.tar.zst",
	.options = options,
};

static struct error *run(const char *path, struct unpack_budget budget)
{
	CLEANUP(archive_layout_deinit) struct archive_layout layout = { 0 };
	TRY(archive_layout_find(path, scratch, &budget, &layout));
	CLEANUP(buffer_deinit) struct buffer out = { 0 };
	if (null_terminated) {
		buffer_printf(&out, "%s%c%s%c", layout.capture, 0,
			      layout.directory ? layout.directory : "", 0);
	} else {
		buffer_put_string(&out, "capture\tarchive\n");
		table_put_text(&out, span_of(layout.capture));
		table_put_text(&out, span_of(layout.directory));
		table_end_row(&out);
	}
	return output_flush(&out);
}

int main(int argc, char **argv)
{
	prefer_huge_heap();
	const char *const *operands = cli_parse(&command, argc, argv);
	if (!scratch || !operands[0] || operands[1])
		cli_misuse("give -o DIR and one archive");
	struct unpack_budget budget;
	cli_check_option(NULL, unpack_budget_init(&budget));
	return cli_finish(run(operands[0], budget));
}
