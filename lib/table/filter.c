#include "table/filter.h"

#include <unistd.h>

#include "base/file.h"
#include "table/gaps.h"

struct filter_run {
	const struct table_filter *filter;
	struct table_reader *reader;
	struct table_layout layout;
};

struct filter_worker {
	const struct table_filter *filter;
	struct table_block block;
	struct table_writer writer;
	struct row_gaps gaps;
	max_align_t filter_state[];
};

static struct error *take_block(void *context, void *state, bool *taken)
{
	const struct filter_run *run = context;
	struct filter_worker *worker = state;
	return table_reader_take(run->reader, &worker->block, taken);
}

static struct error *map_row(void *state, const struct table_row *row)
{
	struct filter_worker *worker = state;
	const struct table_filter *filter = worker->filter;
	return filter->map(filter->context, worker->filter_state, row, &worker->writer);
}

static struct error *fill_gaps(struct filter_worker *worker)
{
	struct ordered_output *output = worker->writer.output;
	output->is_held = false;
	return row_gaps_fill(&worker->gaps, &worker->block, &output->bytes, map_row, worker);
}

static struct error *map_or_leave_gap(void *state, const struct table_row *row)
{
	struct filter_worker *worker = state;
	const struct table_filter *filter = worker->filter;
	struct ordered_output *output = worker->writer.output;
	bool is_done;
	TRY(filter->map_quickly(filter->context, worker->filter_state, row, &worker->writer,
				&is_done));
	if (!is_done) {
		output->is_held = true;
		TRY(row_gaps_leave(&worker->gaps, &worker->block, &output->bytes));
	}
	return ordered_is_full(output) ? fill_gaps(worker) : NULL;
}

static struct error *map_block(void *context, void *state, struct ordered_output *output)
{
	const struct filter_run *run = context;
	struct filter_worker *worker = state;
	worker->filter = run->filter;
	worker->writer.layout = &run->layout;
	worker->writer.output = output;
	if (!run->filter->map_quickly)
		return table_block_each(&worker->block, run->layout.input, map_row, worker);
	// The rows in the gaps come before a damaged one.
	struct error *err =
		table_block_each(&worker->block, run->layout.input, map_or_leave_gap, worker);
	return error_first(fill_gaps(worker), err);
}

static struct error *settle_block(void *context, void *state, struct error *outcome)
{
	const struct filter_run *run = context;
	const struct filter_worker *worker = state;
	return table_reader_settle(run->reader, &worker->block, outcome);
}

static void interrupt_reader(void *context)
{
	const struct filter_run *run = context;
	table_reader_interrupt(run->reader);
}

static void release_worker(void *context, void *state)
{
	const struct table_filter *filter = ((const struct filter_run *)context)->filter;
	struct filter_worker *worker = state;
	if (filter->release)
		filter->release(filter->context, worker->filter_state);
	table_block_deinit(&worker->block);
	table_writer_deinit(&worker->writer);
	row_gaps_deinit(&worker->gaps);
}

static void filter_run_deinit(struct filter_run *run)
{
	table_layout_deinit(&run->layout);
}

struct error *table_filter_run(const struct table_filter *filter, struct table_reader *reader)
{
	struct table_header *header = table_reader_header(reader);
	if (!header->count)
		return NULL;
	struct table_plan plan = { 0 };
	TRY(filter->bind(filter->context, header, &plan));

	CLEANUP(filter_run_deinit) struct filter_run run = { .filter = filter, .reader = reader };
	TRY(table_layout_init(&run.layout, header, span_of(plan.writes)));
	TRY(file_write(STDOUT_FILENO, buffer_span(&run.layout.header_line), "stdout"));
	return ordered_run(&(const struct ordered_job){
		.context = &run,
		.worker_size = sizeof(struct filter_worker) + filter->worker_size,
		.single_threaded = plan.single_threaded,
		.take = take_block,
		.work = map_block,
		.settle = settle_block,
		.interrupt = interrupt_reader,
		.release = release_worker,
	});
}
