#include "batch/trust.h"

#include <inttypes.h>

#include "base/contents.h"
#include "stacks/read.h"
#include "stacks/stable_name.h"
#include "table/reader.h"
#include "tally/counts.h"

// Stripped libraries leave a good capture with many unnamed samples, so those weigh less than
// objects that are missing or may be the wrong ones.
enum { SAMPLES_MIN = 100, UNSURE_PERCENT_MAX = 10, UNNAMED_PERCENT_MAX = 50, CUT_PERCENT_MAX = 10 };

struct trust_reader {
	struct trust *trust;
	struct count_columns counts;
	struct label_columns labels;
	size_t event, idle, status;
	struct counts total;
};

static struct error *add_row(void *context, const struct table_row *row)
{
	struct trust_reader *reader = context;
	struct trust *trust = reader->trust;
	struct counts counts;
	TRY(counts_read(&reader->counts, row, &counts));
	if (!trust->first_event.size)
		buffer_put(&trust->first_event, table_field(row, reader->event));
	TRY(counts_add(&reader->total, (struct counts){ .samples = counts.samples }));
	trust->samples = reader->total.samples;
	if (span_is(table_field(row, reader->idle), "1"))
		trust->idle += counts.samples;
	else if (label_name(&reader->labels, row).size)
		trust->named += counts.samples;
	else if (!span_is(table_field(row, reader->status), "no-symbol"))
		trust->without_object += counts.samples;
	// JIT code has no id that it could be verified by.
	if (span_is(table_field(row, reader->status), "unverified") &&
	    !is_jit_object(table_field(row, reader->labels.object)))
		trust->unverified += counts.samples;
	return NULL;
}

struct error *trust_init(struct trust *trust, const struct report_folder *report)
{
	*trust = (struct trust){ 0 };
	const char *const paths[] = { report->functions, NULL };
	AUTO(table_reader) *table = NULL;
	TRY(table_reader_open(paths, &(const struct table_options){ 0 }, &table));
	struct table_header *header = table_reader_header(table);
	struct trust_reader reader = { .trust = trust };
	TRY(count_columns_bind(&reader.counts, header));
	TRY(label_columns_bind(&reader.labels, header));
	TRY(table_require(header, "event", &reader.event));
	TRY(table_require(header, "idle", &reader.idle));
	TRY(table_require(header, "status", &reader.status));
	TRY(table_reader_each(table, add_row, &reader));
	return buffer_check(&trust->first_event);
}

void trust_deinit(struct trust *trust)
{
	buffer_deinit(&trust->first_event);
}

void reasons_add(struct buffer *reasons, struct span text)
{
	if (reasons->size)
		buffer_put_string(reasons, "; ");
	buffer_put(reasons, text);
}

static bool doubt_share(struct buffer *reasons, uint64_t part, uint64_t whole, double percent_max,
			const char *what)
{
	const double percent = whole ? (double)part / (double)whole * 100 : 0;
	if (percent <= percent_max)
		return false;
	reasons_add(reasons, SPAN(""));
	buffer_printf(reasons, "%.0f%% of %s", percent, what);
	return true;
}

static struct error *doubt_cut_stacks(const struct report_folder *report, struct buffer *reasons)
{
	if (!report_has(report->stacks))
		return NULL;
	CLEANUP(stack_tree_deinit) struct stack_tree tree = { 0 };
	TRY(stack_tree_init(&tree));
	TRY(folded_read((const char *const[]){ report->stacks, NULL },
			(struct folded_options){ .side = FOLDED_ALONE }, &tree));
	uint64_t cut;
	TRY(stack_tree_weight_under(&tree, SPAN(CUT_LABEL), &cut));
	doubt_share(reasons, cut, tree.total, CUT_PERCENT_MAX, "the stacks are cut");
	return NULL;
}

// Only the notes tell of what never reached the capture.
static struct error *doubt_losses(const struct report_folder *report, struct buffer *reasons)
{
	CLEANUP(file_contents_deinit) struct file_contents notes = { 0 };
	TRY(file_contents_init(&notes, report->notes));
	for (struct span rest = notes.bytes; rest.size;) {
		const struct span line = span_line(&rest);
		if (span_starts(line, "perf-samples: ") && span_search(line, SPAN(" were lost ")))
			reasons_add(reasons, line);
	}
	return NULL;
}

struct error *trust_doubts(const struct trust *trust, const struct report_folder *report,
			   struct buffer *reasons)
{
	const uint64_t busy = trust->samples - trust->idle;
	if (trust->samples < SAMPLES_MIN) {
		reasons_add(reasons, SPAN("only "));
		buffer_printf(reasons, "%" PRIu64 " samples", trust->samples);
	}
	if (!doubt_share(reasons, trust->without_object, busy, UNSURE_PERCENT_MAX,
			 "the busy samples are in objects that are missing, changed or hidden"))
		doubt_share(reasons, busy - trust->named, busy, UNNAMED_PERCENT_MAX,
			    "the busy samples have no name");
	doubt_share(reasons, trust->unverified, trust->samples, UNSURE_PERCENT_MAX,
		    "the samples are named from files that could not be verified");
	TRY(doubt_cut_stacks(report, reasons));
	return doubt_losses(report, reasons);
}
