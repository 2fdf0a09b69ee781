#include "tally/counts.h"

struct error *count_columns_bind(struct count_columns *columns, struct table_header *header)
{
	TRY(table_optional(header, "samples", &columns->samples));
	return table_optional(header, "period", &columns->period);
}

// That is a spreadsheet's empty row, but also what `cut` leaves of a sample without a name.
static void question_empty_row(struct count_columns *columns, const struct table_row *row)
{
	if (!columns->warn || row->line.size >= row->header->count)
		return;
	columns->warn("rows of tabs alone count as one sample each, since there is no column "
		      "`samples`; if they are a spreadsheet's empty rows, remove them");
	columns->warn = NULL;
}

struct error *counts_read(struct count_columns *columns, const struct table_row *row,
			  struct counts *counts)
{
	counts->samples = 1;
	if (columns->samples != NO_COLUMN)
		TRY(table_decimal(row, columns->samples, &counts->samples));
	else
		question_empty_row(columns, row);
	counts->period = counts->samples;
	if (!table_field(row, columns->period).size)
		return NULL;
	return table_decimal(row, columns->period, &counts->period);
}

struct error *counts_add(struct counts *sum, struct counts more)
{
	if (__builtin_add_overflow(sum->samples, more.samples, &sum->samples))
		return error_create("the sum of `samples` overflows 64 bits");
	if (__builtin_add_overflow(sum->period, more.period, &sum->period))
		return error_create("the sum of `period` overflows 64 bits");
	return NULL;
}

struct error *label_columns_bind(struct label_columns *columns, struct table_header *header)
{
	TRY(table_optional(header, "demangled", &columns->demangled));
	TRY(table_optional(header, "object", &columns->object));
	if (columns->demangled == NO_COLUMN && columns->object == NO_COLUMN)
		return table_require(header, "name", &columns->name);
	return table_optional(header, "name", &columns->name);
}

struct span label_name(const struct label_columns *columns, const struct table_row *row)
{
	const struct span demangled = span_trim(table_text(row, columns->demangled));
	return demangled.size ? demangled : span_trim(table_text(row, columns->name));
}

struct span label_read(const struct label_columns *columns, const struct table_row *row,
		       struct buffer *scratch)
{
	const struct span name = label_name(columns, row);
	if (name.size)
		return name;
	const struct span object = span_base_name(table_text(row, columns->object));
	if (!object.size)
		return SPAN("[unknown]");
	if (span_starts(object, "[") && span_ends(object, "]"))
		return object;
	scratch->size = 0;
	buffer_put_byte(scratch, '[');
	buffer_put(scratch, object);
	buffer_put_byte(scratch, ']');
	return buffer_span(scratch);
}
