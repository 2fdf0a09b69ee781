#include "batch/merge.h"

#include "base/contents.h"
#include "base/output.h"
#include "batch/plan.h"
#include "batch/stamp.h"
#include "batch/trust.h"
#include "stacks/read.h"
#include "stacks/write.h"
#include "table/fields.h"

static const char *const function_columns[] = { "event",  "samples", "period", "percent",
						"object", "start",   "name",   "demangled",
						"idle",   "status" };

struct merger;
// `report` is NULL for a job that did not finish.
typedef struct error *job_fn(struct merger *merger, const struct table_row *job,
			     const struct report_folder *report);

struct merger {
	const struct merge_options *options;
	job_fn *visit;
	size_t capture, job, stamp, problem;
	struct buffer out;

	struct span current_capture;
	size_t columns[COUNT_OF(function_columns)];

	struct stack_tree stacks;
	struct buffer stacks_event;

	bool any_failed;
};

static void merger_deinit(struct merger *merger)
{
	buffer_deinit(&merger->out);
	stack_tree_deinit(&merger->stacks);
	buffer_deinit(&merger->stacks_event);
}

static struct error *visit_job(void *context, const struct table_row *row)
{
	struct merger *merger = context;
	CLEANUP(report_folder_deinit) struct report_folder report = { 0 };
	TRY(plan_report_init(&report, merger->options->batch, table_text(row, merger->job)));
	const bool is_finished = stamp_matches(&report, table_field(row, merger->stamp));
	TRY(merger->visit(merger, row, is_finished ? &report : NULL));
	return output_spill(&merger->out);
}

static struct error *visit_jobs(struct merger *merger, struct table_reader *plan, job_fn *visit)
{
	struct table_header *header = table_reader_header(plan);
	merger->visit = visit;
	if (header->count) {
		TRY(table_require(header, "capture", &merger->capture));
		TRY(table_require(header, "job", &merger->job));
		TRY(table_require(header, "stamp", &merger->stamp));
		TRY(table_require(header, "problem", &merger->problem));
		TRY(table_reader_each(plan, visit_job, merger));
	}
	return output_flush(&merger->out);
}

static struct error *put_function(void *context, const struct table_row *row)
{
	struct merger *merger = context;
	table_put_field(&merger->out, merger->current_capture);
	for (size_t i = 0; i < COUNT_OF(function_columns); i++)
		table_put_field(&merger->out, table_field(row, merger->columns[i]));
	table_end_row(&merger->out);
	return NULL;
}

static struct error *put_functions(struct merger *merger, const struct table_row *job,
				   const struct report_folder *report)
{
	if (!report)
		return NULL;
	const char *const paths[] = { report->functions, NULL };
	AUTO(table_reader) *table = NULL;
	TRY(table_reader_open(paths, &(const struct table_options){ 0 }, &table));
	for (size_t i = 0; i < COUNT_OF(function_columns); i++)
		TRY(table_require(table_reader_header(table), function_columns[i],
				  &merger->columns[i]));
	merger->current_capture = table_field(job, merger->capture);
	return table_reader_each(table, put_function, merger);
}

struct error *merge_functions(const struct merge_options *options, struct table_reader *plan)
{
	CLEANUP(merger_deinit) struct merger merger = { .options = options };
	table_put_field(&merger.out, SPAN("capture"));
	for (size_t i = 0; i < COUNT_OF(function_columns); i++)
		table_put_field(&merger.out, span_of(function_columns[i]));
	table_end_row(&merger.out);
	return visit_jobs(&merger, plan, put_functions);
}

static struct error *add_stacks(struct merger *merger, const struct table_row *job,
				const struct report_folder *report)
{
	(void)job;
	if (!report || !report_has(report->stacks))
		return NULL;
	CLEANUP(trust_deinit) struct trust trust = { 0 };
	TRY(trust_init(&trust, report));
	const struct span event = buffer_span(&trust.first_event);
	if (!merger->stacks_event.size)
		buffer_put(&merger->stacks_event, event);
	if (!span_equal(event, buffer_span(&merger->stacks_event)))
		return buffer_check(&merger->stacks_event);
	return folded_read((const char *const[]){ report->stacks, NULL },
			   (struct folded_options){ .side = FOLDED_ALONE }, &merger->stacks);
}

struct error *merge_stacks(const struct merge_options *options, struct table_reader *plan)
{
	CLEANUP(merger_deinit) struct merger merger = { .options = options };
	TRY(stack_tree_init(&merger.stacks));
	TRY(visit_jobs(&merger, plan, add_stacks));
	return folded_write(&merger.stacks);
}

static struct error *explain_failure(const struct merger *merger, const struct table_row *job,
				     struct buffer *reasons)
{
	enum { LINES_SHOWN = 4 };
	buffer_put(reasons, table_text(job, merger->problem));
	AUTO_FREE char *path = NULL;
	if (merger->options->work)
		TRY(string_format(&path, "%s/%.*s.failed", merger->options->work,
				  SPAN_SHOWN(table_field(job, merger->job))));
	CLEANUP(file_contents_deinit) struct file_contents messages = { 0 };
	if (path && report_has(path))
		TRY(file_contents_init(&messages, path));
	struct span rest = messages.bytes;
	for (size_t i = 0; i < LINES_SHOWN && rest.size; i++)
		reasons_add(reasons, span_line(&rest));
	if (!reasons->size)
		reasons_add(reasons, SPAN("did not finish: time limit, signal or lost connection"));
	return NULL;
}

static struct error *put_capture(struct merger *merger, const struct table_row *job,
				 const struct report_folder *report)
{
	CLEANUP(trust_deinit) struct trust trust = { 0 };
	CLEANUP(buffer_deinit) struct buffer reasons = { 0 };
	if (report) {
		TRY(trust_init(&trust, report));
		TRY(trust_doubts(&trust, report, &reasons));
	} else {
		TRY(explain_failure(merger, job, &reasons));
		const struct span capture = table_field(job, merger->capture);
		merger->options->warn("%.*s: failed: %s", (int)capture.size, capture.data,
				      buffer_string(&reasons));
		merger->any_failed = true;
	}

	struct buffer *out = &merger->out;
	table_put_field(out, table_field(job, merger->capture));
	table_put_field(out, span_of(!report ? "failed" : reasons.size ? "doubtful" : "ok"));
	table_put_field(out, buffer_span(&trust.first_event));
	if (report)
		buffer_put_decimal(out, trust.samples);
	table_put_empty(out);
	table_put_percent(out, trust.idle, trust.samples);
	table_put_percent(out, trust.named, trust.samples - trust.idle);
	table_put_text(out, buffer_span(&reasons));
	const bool has_page = report && report_has(report->page);
	table_put_text(out,
		       span_of(has_page ? report->page + strlen(merger->options->batch) + 1 : ""));
	table_end_row(out);
	return buffer_check(&reasons);
}

struct error *merge_captures(const struct merge_options *options, struct table_reader *plan,
			     bool *any_failed)
{
	CLEANUP(merger_deinit) struct merger merger = { .options = options };
	buffer_put_string(&merger.out, "capture\ttrust\tevent\tsamples\tidle_percent\t"
				       "named_percent\treason\tpage\n");
	TRY(visit_jobs(&merger, plan, put_capture));
	*any_failed = merger.any_failed;
	return NULL;
}
