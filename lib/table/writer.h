// Rows that pass an input row through and add a filter's own columns: at the end, or in place
// where the input already has them.
#pragma once

#include "base/ordered.h"
#include "table/fields.h"
#include "table/row.h"

struct table_layout {
	const struct table_header *input;
	// For each column of the output, which of the filter's own it is, or NO_COLUMN.
	size_t *own_column;
	size_t count, own_count;
	bool only_appends;
	struct buffer header_line;
};

// `own_names` has a tab between names.
struct error *table_layout_init(struct table_layout *layout, const struct table_header *input,
				struct span own_names);
void table_layout_deinit(struct table_layout *layout);

// One for each thread. Set the first two members; the rest starts as zero.
struct table_writer {
	const struct table_layout *layout;
	struct ordered_output *output;
	struct buffer own_fields;
	struct span *own_spans;
};

void table_writer_deinit(struct table_writer *writer);

// Copying a fixed size is quicker than choosing by the real one, which changes with every row.
static inline void table_put_line(struct buffer *out, const struct table_row *row)
{
	const struct span line = row->line;
	char *place = buffer_reserve(out, line.size + ROW_PADDING);
	if (!place)
		return;
	if (row->is_padded && line.size <= ROW_PADDING)
		memcpy(place, line.data, ROW_PADDING);
	else
		memcpy(place, line.data, line.size);
	place[line.size] = '\t';
	out->size += line.size + 1;
}

// Returns where to put the filter's own fields: all of them, in order, before table_writer_end().
// Nothing that can fail belongs between the two calls, or half a row would be written.
static inline struct buffer *table_writer_begin(struct table_writer *writer,
						const struct table_row *row)
{
	if (!writer->layout->only_appends) {
		writer->own_fields.size = 0;
		return &writer->own_fields;
	}
	table_put_line(&writer->output->bytes, row);
	return &writer->output->bytes;
}

struct error *table_writer_interleave(struct table_writer *writer, const struct table_row *row);

static inline struct error *table_writer_end(struct table_writer *writer,
					     const struct table_row *row)
{
	if (!writer->layout->only_appends)
		TRY(table_writer_interleave(writer, row));
	table_end_row(&writer->output->bytes);
	return ordered_spill(writer->output);
}
