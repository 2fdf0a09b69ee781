#include "table/filter.h"

#include <unistd.h>

#include "base/file.h"

struct filter_run {
	const struct table_filter *filter;
	struct table_reader *reader;
	struct table_layout layout;
};

struct filter_worker {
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

// A damaged row only ends the preview: it is reported once the rows before it have been written.
static struct error *preview_block(const struct filter_run *run, struct filter_worker *worker)
{
	struct table_block *block = &worker->block;
	const char *first_line = block->next_line;
	const uint64_t lines_before = block->lines_read;
	TRY(table_block_begin(block, run->layout.input));
	for (;;) {
		const struct table_row *row;
		struct error *damage = table_block_next(block, &row);
		if (damage)
			error_destroy(damage);
		if (damage || !row)
			break;
		TRY(run->filter->preview(run->filter->context, worker->filter_state, row));
	}
	block->next_line = first_line;
	block->lines_read = lines_before;
	return NULL;
}

static struct error *map_block(void *context, void *state, struct ordered_output *output)
{
	const struct filter_run *run = context;
	const struct table_filter *filter = run->filter;
	struct filter_worker *worker = state;
	worker->writer.layout = &run->layout;
	worker->writer.output = output;
	if (filter->preview)
		TRY(preview_block(run, worker));
	TRY(table_block_begin(&worker->block, run->layout.input));
	for (;;) {
		const struct table_row *row;
		TRY(table_block_next(&worker->block, &row));
		if (!row)
			return NULL;
		TRY(filter->map(filter->context, worker->filter_state, row, &worker->writer));
	}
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
