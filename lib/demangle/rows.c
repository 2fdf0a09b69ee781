#include "demangle/rows.h"

static struct error *bind_columns(void *context, struct table_header *header,
				  struct table_plan *plan)
{
	struct demangle_rows *rows = context;
	plan->writes = "demangled\tlang";
	return table_require(header, rows->name_column, &rows->name);
}

static struct span name_of(const struct demangle_rows *rows, const struct table_row *row)
{
	return span_trim(table_text(row, rows->name));
}

static struct error *put_row(const struct demangle_rows *rows, const struct table_row *row,
			     struct demangled result, struct table_writer *writer)
{
	struct buffer *out = table_writer_begin(writer, row);
	if (result.language == LANGUAGE_NONE)
		table_put_field(out, table_field(row, rows->name));
	else
		table_put_text(out, result.text);
	table_put_field(out, language_name(result.language));
	return table_writer_end(writer, row);
}

static struct error *put_if_known(void *context, void *demangler, const struct table_row *row,
				  struct table_writer *writer, bool *is_done)
{
	struct demangled result;
	TRY(demangler_try(demangler, name_of(context, row), &result, is_done));
	return *is_done ? put_row(context, row, result, writer) : NULL;
}

static struct error *demangle_row(void *context, void *demangler, const struct table_row *row,
				  struct table_writer *writer)
{
	const struct demangle_rows *rows = context;
	struct demangled result;
	TRY(demangler_get(demangler, rows->job, name_of(rows, row), writer->output, &result));
	return put_row(rows, row, result, writer);
}

static void release_demangler(void *context, void *demangler)
{
	(void)context;
	demangler_deinit(demangler);
}

struct table_filter demangle_rows_filter(struct demangle_rows *rows)
{
	return (struct table_filter){
		.context = rows,
		.worker_size = sizeof(struct demangler),
		.bind = bind_columns,
		.map_quickly = put_if_known,
		.map = demangle_row,
		.release = release_demangler,
	};
}
