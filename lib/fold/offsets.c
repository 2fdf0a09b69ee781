#include "fold/offsets.h"

#include <unistd.h>

#include "base/file.h"
#include "table/writer.h"

enum { PIECE_BYTES = 128 << 10 };

_Static_assert((size_t)POOL_BACK_PADDING >= (size_t)ROW_PADDING, "stored lines are padded");

struct offsets_run {
	const struct fold_rows *rows;
	const uint32_t *offsets;
	const struct table_layout *layout;
	size_t next_row;
};

struct offsets_worker {
	size_t first_row, end_row;
	struct table_row row;
	struct table_writer writer;
};

static struct error *take_rows(void *context, void *state, bool *taken)
{
	struct offsets_run *run = context;
	struct offsets_worker *worker = state;
	worker->first_row = run->next_row;
	for (size_t bytes = 0; bytes < PIECE_BYTES && run->next_row < run->rows->count;)
		bytes += fold_rows_line(run->rows, run->next_row++).size + sizeof("\t1234567");
	worker->end_row = run->next_row;
	*taken = worker->end_row > worker->first_row;
	return NULL;
}

static struct error *write_rows(void *context, void *state, struct ordered_output *output)
{
	const struct offsets_run *run = context;
	struct offsets_worker *worker = state;
	struct table_row *row = &worker->row;
	worker->writer.layout = run->layout;
	worker->writer.output = output;
	row->is_padded = true;
	row->header = run->layout->input;
	if (!row->starts)
		TRY(ALLOCATE(row->starts, row->header->count + 1));

	const size_t width = run->layout->own_count;
	for (size_t index = worker->first_row; index < worker->end_row; index++) {
		row->line = fold_rows_line(run->rows, index);
		if (!run->layout->only_appends)
			table_row_split(row);
		struct buffer *out = table_writer_begin(&worker->writer, row);
		for (size_t i = 0; i < width; i++)
			table_put_decimal(out, run->offsets[index * width + i]);
		TRY(table_writer_end(&worker->writer, row));
	}
	return NULL;
}

static void release_worker(void *context, void *state)
{
	(void)context;
	struct offsets_worker *worker = state;
	free(worker->row.starts);
	table_writer_deinit(&worker->writer);
}

struct error *fold_write_offsets(const struct fold_rows *rows, const struct table_header *header,
				 const uint32_t *offsets)
{
	if (!header->count)
		return NULL;
	CLEANUP(buffer_deinit) struct buffer names = { 0 };
	for (size_t i = 0; i < fold_offsets_per_row(rows->columns); i++) {
		fold_put_offset_name(rows->columns, i, &names);
		table_put_empty(&names);
	}
	TRY(buffer_check(&names));
	CLEANUP(table_layout_deinit) struct table_layout layout = { 0 };
	TRY(table_layout_init(&layout, header, buffer_span(&names)));
	TRY(file_write(STDOUT_FILENO, buffer_span(&layout.header_line), "stdout"));

	struct offsets_run run = { .rows = rows, .offsets = offsets, .layout = &layout };
	return ordered_run(&(const struct ordered_job){
		.context = &run,
		.worker_size = sizeof(struct offsets_worker),
		.take = take_rows,
		.work = write_rows,
		.release = release_worker,
	});
}
