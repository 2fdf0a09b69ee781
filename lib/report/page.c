#include "report/page.h"

#include "base/embed.h"
#include "base/output.h"
#include "diff/changes.h"
#include "flame/markup.h"
#include "flame/svg.h"
#include "report/data.h"
#include "stacks/read.h"

EMBED_TEXT(report_style, "lib/report/report.css");
EMBED_TEXT(widgets_script, "lib/report/widgets.js");
EMBED_TEXT(listing_script, "lib/report/listing.js");
EMBED_TEXT(report_script, "lib/report/report.js");

static void begin_page(struct buffer *out, const char *kind, const char *title)
{
	buffer_put_string(
		out,
		"<!DOCTYPE html>\n<html lang=\"en\">\n<meta charset=\"utf-8\">\n"
		"<meta http-equiv=\"Content-Security-Policy\" content=\"default-src 'none'; "
		"style-src 'unsafe-inline'; script-src 'unsafe-inline'\">\n"
		"<meta name=\"viewport\" content=\"width=device-width, initial-scale=1\">\n<title>");
	markup_put_text(out, span_of(title));
	buffer_printf(out,
		      "</title>\n<style>\n%s</style>\n<body data-kind=\"%s\">\n"
		      "<noscript>The tables need JavaScript. The same rows are in the TSV files."
		      "</noscript>\n",
		      report_style, kind);
}

static struct error *end_page(struct buffer *out)
{
	buffer_printf(out, "<script>\n%s%s%s</script>\n</body>\n</html>\n", widgets_script,
		      listing_script, report_script);
	return output_flush(out);
}

// `before` is NULL unless this is a comparison. That drops the comm, which changes with a
// program's name.
static struct error *put_flame(struct buffer *out, const char *before, const char *after,
			       bool absolute)
{
	if (!report_has(after) || (before && !report_has(before)))
		return NULL;
	CLEANUP(stack_tree_deinit) struct stack_tree tree = { 0 };
	TRY(stack_tree_init(&tree));
	if (before)
		TRY(folded_read((const char *const[]){ before, NULL },
				(struct folded_options){ FOLDED_BEFORE, true }, &tree));
	TRY(folded_read((const char *const[]){ after, NULL },
			(struct folded_options){ before ? FOLDED_AFTER : FOLDED_ALONE, before },
			&tree));
	const struct flame_options options = {
		.title = "Flame graph",
		.root_on_top = true,
		.absolute = absolute,
		.resolution = FLAME_RESOLUTION,
	};
	return tree.total ? flame_put(&tree, &options, out) : NULL;
}

struct error *page_write_report(const char *title, const struct report_folder *report)
{
	CLEANUP(buffer_deinit) struct buffer out = { 0 };
	begin_page(&out, "report", title);
	TRY(data_put_table(&out, "functions", report->functions));
	if (report_has(report->objects))
		TRY(data_put_table(&out, "objects", report->objects));
	if (report_has(report->notes))
		TRY(data_put_file(&out, "notes", report->notes));
	if (report_has(report->instructions))
		TRY(data_put_code(&out, report->functions, report->instructions));
	TRY(put_flame(&out, NULL, report->stacks, false));
	return end_page(&out);
}

struct error *page_write_batch(const char *title, const struct report_folder *batch)
{
	CLEANUP(buffer_deinit) struct buffer out = { 0 };
	begin_page(&out, "batch", title);
	TRY(data_put_table(&out, "captures", batch->captures));
	TRY(data_put_table(&out, "functions", batch->overall));
	TRY(put_flame(&out, NULL, batch->stacks, false));
	return end_page(&out);
}

struct error *page_write_comparison(const char *title, const struct page_comparison *sides)
{
	const char *const tables[] = { sides->before->functions, sides->after->functions };
	CLEANUP(comparison_deinit) struct comparison comparison = { 0 };
	CLEANUP(changes_deinit) struct changes changes = { 0 };
	CLEANUP(buffer_deinit) struct buffer table = { 0 };
	TRY(comparison_init(&comparison, tables, sides->by_object, sides->warn));
	TRY(changes_init(&changes, &comparison, sides->absolute));
	changes_put_table(&changes, &table);
	TRY(buffer_check(&table));

	CLEANUP(buffer_deinit) struct buffer out = { 0 };
	begin_page(&out, "comparison", title);
	data_put_text(&out, "functions", buffer_span(&table));
	// Each side's stacks are those of its first event.
	if (comparison.first_event[SIDE_BEFORE] == comparison.first_event[SIDE_AFTER])
		TRY(put_flame(&out, sides->before->stacks, sides->after->stacks, sides->absolute));
	else
		sides->warn("no flame graph: the two sides' stacks are of different events");
	return end_page(&out);
}
