#include "table/filter.h"

#include <unistd.h>

#include "base/file.h"

struct filter_run {
	const struct table_filter *filter;
	struct table_reader *reader;
	struct table_layout layout;
};

// A row that `map_quickly` left.
struct gap {
	size_t place; // in the output
	size_t line_size;
	uint64_t lines_read;
};

struct gaps {
	struct gap *items;
	size_t count, capacity;
	struct buffer lines, around, unescaped;
	const char **starts;
};

struct filter_worker {
	const struct table_filter *filter;
	bool preview_failed;
	struct table_block block;
	struct table_writer writer;
	struct gaps gaps;
	max_align_t filter_state[];
};

static void gaps_deinit(struct gaps *gaps)
{
	free(gaps->items);
	buffer_deinit(&gaps->lines);
	buffer_deinit(&gaps->around);
	buffer_deinit(&gaps->unescaped);
	free(gaps->starts);
}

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

static struct error *map_kept_line(struct filter_worker *worker, struct span line)
{
	struct gaps *gaps = &worker->gaps;
	const struct table_header *header = worker->block.row.header;
	if (!gaps->starts)
		TRY(ALLOCATE(gaps->starts, header->count + 1));
	struct table_row row = { header, line, gaps->starts,
				 .unescaped = buffer_reserve(&gaps->unescaped, line.size) };
	TRY(buffer_check(&gaps->unescaped));
	table_row_split(&row);
	return map_row(worker, &row);
}

// Writes the output again, with the rows that it lacks.
static struct error *fill_gaps(struct filter_worker *worker)
{
	struct gaps *gaps = &worker->gaps;
	struct buffer *out = &worker->writer.output->bytes;
	const size_t count = gaps->count;
	if (!count)
		return NULL;
	const struct buffer written = *out;
	*out = gaps->around;
	gaps->around = written;
	struct span lines = buffer_span(&gaps->lines);
	out->size = gaps->lines.size = gaps->count = 0;
	TRY(buffer_check(&written));

	const uint64_t lines_read = worker->block.lines_read;
	size_t copied = 0;
	for (const struct gap *gap = gaps->items; gap < gaps->items + count; gap++) {
		buffer_put(out, span_skip(span_head(buffer_span(&written), gap->place), copied));
		copied = gap->place;
		worker->block.lines_read = gap->lines_read;
		TRY(map_kept_line(worker, span_head(lines, gap->line_size)));
		lines = span_skip(lines, gap->line_size);
	}
	buffer_put(out, span_skip(buffer_span(&written), copied));
	worker->block.lines_read = lines_read;
	return NULL;
}

// Output with gaps must stay under the megabyte at which it would be spilled.
static struct error *map_or_leave_gap(void *state, const struct table_row *row)
{
	struct filter_worker *worker = state;
	const struct table_filter *filter = worker->filter;
	struct gaps *gaps = &worker->gaps;
	const struct buffer *out = &worker->writer.output->bytes;
	bool is_done;
	TRY(filter->map_quickly(filter->context, worker->filter_state, row, &worker->writer,
				&is_done));
	if (!is_done) {
		TRY(GROW(gaps->items, gaps->capacity, gaps->count + 1));
		buffer_put(&gaps->lines, row->line);
		TRY(buffer_check(&gaps->lines));
		gaps->items[gaps->count++] =
			(struct gap){ out->size, row->line.size, worker->block.lines_read };
	}
	if (out->size < 2 * (size_t)QUICK_ROW_MAX)
		return NULL;
	TRY(fill_gaps(worker));
	return ordered_write_now(worker->writer.output);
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
	gaps_deinit(&worker->gaps);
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
