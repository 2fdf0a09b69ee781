#include "resolve/answers.h"

#include "table/fields.h"

void answer_put(const struct answer *answer, struct span name, struct buffer *out)
{
	if (answer->has_address)
		table_put_address(out, answer->address);
	else
		table_put_empty(out);
	table_put_text(out, name);
	if (answer->name.size) {
		table_put_address(out, answer->start);
		table_put_decimal_if(out, answer->size, answer->size);
		table_put_decimal(out, answer->address - answer->start);
	} else {
		buffer_put(out, SPAN("\t\t\t"));
	}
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
