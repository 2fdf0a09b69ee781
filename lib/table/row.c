#include "table/row.h"

#include "base/number.h"

void table_row_split(struct table_row *row)
{
	struct span rest = row->line;
	row->starts[0] = rest.data;
	for (size_t i = 1; i <= row->header->count; i++)
		row->starts[i] = span_end(span_cut(&rest, '\t')) + 1;
}

static struct error *not_a_number(const struct table_row *row, size_t column, const char *kind)
{
	const struct span name = row->header->columns[column].name;
	const struct span field = table_field(row, column);
	return error_create("%.*s: '%.*s' is not a %s number of at most 64 bits", SPAN_SHOWN(name),
			    SPAN_SHOWN(field), kind);
}

struct error *table_decimal(const struct table_row *row, size_t column, uint64_t *value)
{
	const struct span text = span_trim(table_field(row, column));
	*value = 0;
	return !text.size || parse_decimal(text, value) ?
		       NULL :
		       not_a_number(row, column, "whole decimal");
}

struct error *table_hex(const struct table_row *row, size_t column, uint64_t *value)
{
	const struct span text = span_trim(table_field(row, column));
	*value = 0;
	return !text.size || parse_hex(text, value) ? NULL : not_a_number(row, column, "hex");
}
