#include "table/filter.h"

#include <unistd.h>

#include "base/file.h"

struct filter_run {
	const struct table_filter *filter;
	struct table_reader *reader;
	struct table_layout layout;
};

struct filter_worker {
	const struct table_filter *filter;
	bool preview_failed;
	struct table_block block;
	struct table_writer writer;
	max_align_t filter_state[];
};

static struct error *take_block(void *context, void *state, bool *taken)
{
	const struct filter_run *run = context;
	struct filter_worker *worker = state;
	return table_reader_take(run->reader, &worker->block, taken);
}

static struct error *preview_row(void *state, const struct table_row *row)
{
	struct filter_worker *worker = state;
	const struct table_filter *filter = worker->filter;
	struct error *err = filter->preview(filter->context, worker->filter_state, row);
	worker->preview_failed = err;
	return err;
}

// A damaged row only ends the preview: it is reported once the rows before it have been written.
static struct error *preview_block(struct filter_worker *worker, const struct table_header *header)
{
	struct table_block *block = &worker->block;
	const char *first_line = block->next_line;
	const uint64_t lines_before = block->lines_read;
	struct error *err = table_block_each(block, header, preview_row, worker);
	if (worker->preview_failed)
		return err;
	error_destroy(err);
	block->next_line = first_line;
	block->lines_read = lines_before;
	return NULL;
}

static struct error *map_row(void *state, const struct table_row *row)
{
	struct filter_worker *worker = state;
	const struct table_filter *filter = worker->filter;
	return filter->map(filter->context, worker->filter_state, row, &worker->writer);
}

static struct error *map_block(void *context, void *state, struct ordered_output *output)
{
	const struct filter_run *run = context;
	struct filter_worker *worker = state;
	worker->filter = run->filter;
	worker->writer.layout = &run->layout;
	worker->writer.output = output;
	if (run->filter->preview && run->filter->wants_preview(worker->filter_state))
		TRY(preview_block(worker, run->layout.input));
	return table_block_each(&worker->block, run->layout.input, map_row, worker);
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
