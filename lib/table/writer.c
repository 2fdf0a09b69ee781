#include "table/writer.h"

#include "base/memory.h"

struct error *table_layout_init(struct table_layout *layout, const struct table_header *input,
				struct span own_names)
{
	*layout = (struct table_layout){ .input = input,
					 .count = input->count,
					 .only_appends = true };
	TRY(ALLOCATE(layout->own_column, input->count + own_names.size));
	for (size_t i = 0; i < input->count; i++)
		layout->own_column[i] = NO_COLUMN;

	table_put_field(&layout->header_line, span_of(input->line));
	while (own_names.size) {
		const struct span name = span_cut(&own_names, '\t');
		size_t position = table_position(input, name);
		if (position == NO_COLUMN) {
			position = layout->count++;
			table_put_field(&layout->header_line, name);
		} else {
			layout->only_appends = false;
		}
		layout->own_column[position] = layout->own_count++;
	}
	table_end_row(&layout->header_line);
	return buffer_check(&layout->header_line);
}

void table_layout_deinit(struct table_layout *layout)
{
	free(layout->own_column);
	buffer_deinit(&layout->header_line);
}

void table_writer_deinit(struct table_writer *writer)
{
	buffer_deinit(&writer->own_fields);
	free(writer->own_spans);
}

static struct span source_field(const struct table_writer *writer, const struct table_row *row,
				size_t column)
{
	const size_t own = writer->layout->own_column[column];
	return own == NO_COLUMN ? table_field(row, column) : writer->own_spans[own];
}

// By the output's next column, so that both can be copied as one.
static bool is_followed_in_source(const struct table_layout *layout, size_t column)
{
	const size_t own = layout->own_column[column];
	return layout->own_column[column + 1] == (own == NO_COLUMN ? NO_COLUMN : own + 1);
}

struct error *table_writer_interleave(struct table_writer *writer, const struct table_row *row)
{
	const struct table_layout *layout = writer->layout;
	TRY(buffer_check(&writer->own_fields));
	if (!writer->own_spans)
		TRY(ALLOCATE(writer->own_spans, layout->own_count));
	struct span rest = buffer_span(&writer->own_fields);
	for (size_t i = 0; i < layout->own_count; i++)
		writer->own_spans[i] = span_cut(&rest, '\t');

	for (size_t first = 0, last = 0; first < layout->count; first = ++last) {
		while (last + 1 < layout->count && is_followed_in_source(layout, last))
			last++;
		table_put_field(&writer->output->bytes,
				span_between(source_field(writer, row, first).data,
					     span_end(source_field(writer, row, last))));
	}
	return NULL;
}
