#include "table/gaps.h"

struct row_gap {
	size_t place; // in the output
	size_t line_size;
	uint64_t lines_read;
};

void row_gaps_deinit(struct row_gaps *gaps)
{
	free(gaps->items);
	buffer_deinit(&gaps->lines);
	buffer_deinit(&gaps->around);
	buffer_deinit(&gaps->unescaped);
	free(gaps->starts);
}

struct error *row_gaps_leave(struct row_gaps *gaps, const struct table_block *block,
			     const struct buffer *out)
{
	TRY(GROW(gaps->items, gaps->capacity, gaps->count + 1));
	buffer_put(&gaps->lines, block->row.line);
	TRY(buffer_check(&gaps->lines));
	gaps->items[gaps->count++] =
		(struct row_gap){ out->size, block->row.line.size, block->lines_read };
	return NULL;
}

static struct error *restore_row(struct row_gaps *gaps, const struct table_header *header,
				 struct span line, struct table_row *row)
{
	if (!gaps->starts)
		TRY(ALLOCATE(gaps->starts, header->count + 1));
	*row = (struct table_row){ header, line, gaps->starts,
				   .unescaped = buffer_reserve(&gaps->unescaped, line.size) };
	table_row_split(row);
	return buffer_check(&gaps->unescaped);
}

struct error *row_gaps_fill(struct row_gaps *gaps, struct table_block *block, struct buffer *out,
			    table_visit_fn *visit, void *context)
{
	const size_t count = gaps->count;
	if (!count)
		return NULL;
	const struct buffer written = *out;
	*out = gaps->around;
	gaps->around = written;
	struct span lines = buffer_span(&gaps->lines);
	out->size = gaps->lines.size = gaps->count = 0;
	TRY(buffer_check(&written));

	const uint64_t lines_read = block->lines_read;
	size_t copied = 0;
	for (const struct row_gap *gap = gaps->items; gap < gaps->items + count; gap++) {
		buffer_put(out, span_skip(span_head(buffer_span(&written), gap->place), copied));
		copied = gap->place;
		block->lines_read = gap->lines_read;
		struct table_row row;
		TRY(restore_row(gaps, block->row.header, span_head(lines, gap->line_size), &row));
		TRY(visit(context, &row));
		lines = span_skip(lines, gap->line_size);
	}
	buffer_put(out, span_skip(buffer_span(&written), copied));
	block->lines_read = lines_read;
	return NULL;
}
