#include "fold/unfold.h"

#include <inttypes.h>

void unfolder_deinit(struct unfolder *unfolder)
{
	free(unfolder->positions);
	buffer_deinit(&unfolder->written_names);
}

static struct error *bind_columns(void *context, struct table_header *header,
				  struct table_plan *plan)
{
	struct unfolder *unfolder = context;
	const struct fold_columns *columns = unfolder->columns;
	TRY(ALLOCATE(unfolder->positions, columns->count));
	for (size_t i = 0; i < fold_offsets_per_row(columns); i++) {
		CLEANUP(buffer_deinit) struct buffer name = { 0 };
		fold_put_offset_name(columns, i, &name);
		TRY(table_require(header, buffer_string(&name), &unfolder->positions[i]));
	}
	for (size_t i = 0; i < columns->count; i++)
		table_put_text(&unfolder->written_names, span_of(columns->names[i]));
	plan->writes = buffer_string(&unfolder->written_names);
	return buffer_check(&unfolder->written_names);
}

// An empty offset is unknown, and so are its strings.
static struct error *put_strings(const struct unfolder *unfolder, const struct table_row *row,
				 size_t column, size_t count, struct buffer *fields)
{
	const bool is_known = span_trim(table_field(row, column)).size;
	uint64_t offset;
	TRY(table_decimal(row, column, &offset));
	if (is_known && offset >= unfolder->blob.size)
		return error_create("offset %" PRIu64 " is out of range: %s has %zu bytes", offset,
				    unfolder->blob_name, unfolder->blob.size);
	struct span rest = is_known ? span_skip(unfolder->blob, (size_t)offset) : SPAN("");
	for (size_t i = 0; i < count; i++) {
		if (is_known && !span_find(rest, '\0'))
			return error_create("%s ends within the strings at offset %" PRIu64
					    "; it is cut short, or belongs to other rows",
					    unfolder->blob_name, offset);
		table_put_text(fields, span_cut(&rest, '\0'));
	}
	return NULL;
}

static struct error *unfold_row(void *context, void *worker, const struct table_row *row,
				struct table_writer *writer)
{
	const struct unfolder *unfolder = context;
	const size_t offset_count = fold_offsets_per_row(unfolder->columns);
	struct buffer *fields = worker;
	fields->size = 0;
	for (size_t i = 0; i < offset_count; i++)
		TRY(put_strings(unfolder, row, unfolder->positions[i],
				unfolder->columns->count / offset_count, fields));
	TRY(buffer_check(fields));
	buffer_put(table_writer_begin(writer, row), buffer_span(fields));
	return table_writer_end(writer, row);
}

static void release_fields(void *context, void *worker)
{
	(void)context;
	buffer_deinit(worker);
}

struct table_filter unfolder_filter(struct unfolder *unfolder)
{
	return (struct table_filter){
		.context = unfolder,
		.worker_size = sizeof(struct buffer),
		.bind = bind_columns,
		.map = unfold_row,
		.release = release_fields,
	};
}
