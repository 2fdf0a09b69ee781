#include "resolve/answers.h"

#include "table/fields.h"

void answer_put(const struct answer *answer, struct span name, struct buffer *out)
{
	table_put_address_if(out, answer->has_address, answer->address);
	table_put_text(out, name);
	const bool is_named = answer->name.size;
	char *place = buffer_reserve(out, 3 * (size_t)NUMBER_FIELD_MAX);
	if (!place)
		return;
	place = field_address_at(place, is_named, answer->start);
	place = field_decimal_at(place, is_named && answer->size, answer->size);
	buffer_end_at(out, field_decimal_at(place, is_named, answer->address - answer->start));
	table_put_text(out, answer->section);
	const struct symbol_file *code = answer->code;
	if (answer->kcore)
		table_put_text(out, span_of(answer->kcore));
	else
		table_put_field(out, code ? buffer_span(&code->path_field) : SPAN(""));
	table_put_field(out, status_name(answer->status));
	table_put_field(out, code ? buffer_span(&code->debug_path_field) : SPAN(""));
}

void source_put(const struct source_frame *source, struct buffer *out)
{
	table_put_text(out, source->path);
	table_put_decimal_if(out, source->line, source->line);
}
