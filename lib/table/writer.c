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

struct error *table_writer_interleave(struct table_writer *writer, const struct table_row *row)
{
	const struct table_layout *layout = writer->layout;
	TRY(buffer_check(&writer->own_fields));
	if (!writer->own_spans)
		TRY(ALLOCATE(writer->own_spans, layout->own_count));
	struct span rest = buffer_span(&writer->own_fields);
	for (size_t i = 0; i < layout->own_count; i++)
		writer->own_spans[i] = span_cut(&rest, '\t');

	for (size_t i = 0; i < layout->count; i++) {
		const size_t own = layout->own_column[i];
		table_put_field(&writer->output->bytes,
				own == NO_COLUMN ? table_field(row, i) : writer->own_spans[own]);
	}
	return NULL;
}
