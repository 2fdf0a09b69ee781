#include "resolve/rows.h"

#include "resolve/answers.h"
#include "resolve/memo.h"

struct resolve_worker {
	struct resolver_cache cache;
	struct source_frames frames;
	struct memo memo;
	bool has_put_off; // a row, which is not yet written
};

void resolve_rows_deinit(struct resolve_rows *rows)
{
	binding_deinit(&rows->bare_binding);
	expansion_deinit(&rows->expansion);
	buffer_deinit(&rows->writes);
}

static enum line_detail line_detail(const struct resolve_rows *rows)
{
	return rows->resolver->catalog.options.lines;
}

static struct error *bind_bare(struct resolve_rows *rows, struct table_header *header)
{
	const struct symbol_file *symbols = rows->resolver->catalog.only_file;
	rows->bare_binding.status = symbols->table.is_hidden ? STATUS_HIDDEN : STATUS_UNVERIFIED;
	rows->bare_binding.names = symbols;
	return table_optional(header, "caller", &rows->place.caller);
}

static struct error *bind_columns(void *context, struct table_header *header,
				  struct table_plan *plan)
{
	struct resolve_rows *rows = context;
	rows->is_bare = rows->resolver->catalog.only_file &&
			table_position(header, SPAN("file_offset")) == NO_COLUMN;
	TRY(table_require(header, rows->address_column, &rows->place.ip));
	TRY(rows->is_bare ?
		    bind_bare(rows, header) :
		    error_wrap(place_columns_find(&rows->place, header),
			       "not rows of perf-samples (a list of addresses needs --symbols)"));
	if (line_detail(rows) == LINES_WITH_INLINES)
		TRY(expansion_bind(&rows->expansion, header, plan, &rows->writes));
	else if (table_position(header, SPAN("inlined")) != NO_COLUMN)
		return error_create("%s: these rows have inlined functions; give --inlines",
				    header->file);
	else if (line_detail(rows) == LINES_ONLY)
		buffer_put_string(&rows->writes, ANSWER_COLUMNS "\t" SOURCE_COLUMNS);
	else
		buffer_put_string(&rows->writes, ANSWER_COLUMNS);
	rows->is_renumbered = plan->single_threaded;
	plan->writes = buffer_string(&rows->writes);
	return buffer_check(&rows->writes);
}

// An oops prints an address as [<ffffffff81000104>].
static struct error *answer_bare(const struct resolve_rows *rows, const struct table_row *row,
				 struct question *question, struct answer *answer)
{
	struct span text = span_trim(table_field(row, rows->place.ip));
	if (!span_eat(&text, "[<") || !span_eat_suffix(&text, ">]") ||
	    !parse_hex(text, &question->ip))
		TRY(table_hex(row, rows->place.ip, &question->ip));
	uint64_t caller;
	TRY(table_decimal(row, rows->place.caller, &caller));
	question->is_caller = caller != 0;

	const struct binding *binding = &rows->bare_binding;
	*answer =
		(struct answer){ .status = binding->status, .address = question->ip - rows->slide };
	if (!text.size) {
		answer_drop_name(answer);
	} else if (binding->status != STATUS_HIDDEN) {
		answer->code = binding->names;
		binding_name(binding, question->is_caller, answer);
	}
	return NULL;
}

static bool is_memoised(const struct resolve_rows *rows)
{
	return !rows->is_bare && line_detail(rows) != LINES_WITH_INLINES;
}

static struct error *write_answer(struct resolve_rows *rows, struct resolve_worker *worker,
				  const struct table_row *row, const struct question *question,
				  const struct answer *answer, struct table_writer *writer)
{
	static const struct source_frame unknown = { 0 };
	const struct source_frame *frames = &unknown;
	size_t count = 1;
	if (line_detail(rows) != LINES_NONE && answer->code && answer->has_address) {
		TRY(error_wrap(source_map_find(answer->code->lines, answer->section,
					       answer->address - question->is_caller,
					       &worker->frames),
			       "%s", answer->code->file.path));
		frames = worker->frames.items;
		count = worker->frames.count;
	}
	if (line_detail(rows) == LINES_WITH_INLINES)
		return expansion_write(&rows->expansion, row, answer, frames, count, writer);

	struct buffer *out = table_writer_begin(writer, row);
	const size_t start = out->size;
	answer_put(answer, answer->name, out);
	if (line_detail(rows) == LINES_ONLY)
		source_put(frames, out);
	if (is_memoised(rows) && !out->failed)
		memo_keep(&worker->memo, span_skip(buffer_span(out), start));
	return table_writer_end(writer, row);
}

// Writes nothing if the row's object has yet to be loaded.
static struct error *write_anew(struct resolve_rows *rows, struct resolve_worker *worker,
				const struct table_row *row, struct table_writer *writer,
				bool *is_done)
{
	struct question question;
	struct answer answer;
	if (rows->is_bare) {
		TRY(answer_bare(rows, row, &question, &answer));
	} else {
		struct binding *binding;
		TRY(resolver_find_row(rows->resolver, &worker->cache, &rows->place, row, &question,
				      &binding, is_done));
		if (!*is_done)
			return NULL;
		resolver_answer(binding, &question, &answer);
	}
	return write_answer(rows, worker, row, &question, &answer, writer);
}

static struct error *resolve_if_loaded(void *context, void *state, const struct table_row *row,
				       struct table_writer *writer, bool *is_done)
{
	struct resolve_rows *rows = context;
	struct resolve_worker *worker = state;
	*is_done = true;
	if (line_detail(rows) == LINES_WITH_INLINES && expansion_is_done(&rows->expansion, row))
		return expansion_keep(&rows->expansion, row, writer);
	const struct span fields =
		is_memoised(rows) ? memo_find(&worker->memo, &rows->place, row) : SPAN("");
	if (!fields.size)
		return write_anew(rows, worker, row, writer, is_done);
	buffer_put(table_writer_begin(writer, row), fields);
	return table_writer_end(writer, row);
}

// Nodes that are numbered anew must be written in their order. So once one waits all do, and only
// their objects are noted.
static struct error *resolve_quickly(void *context, void *state, const struct table_row *row,
				     struct table_writer *writer, bool *is_done)
{
	struct resolve_rows *rows = context;
	struct resolve_worker *worker = state;
	if (!rows->is_renumbered || !worker->has_put_off) {
		TRY(resolve_if_loaded(rows, worker, row, writer, is_done));
		worker->has_put_off = !*is_done;
		return NULL;
	}
	*is_done = false;
	struct question question;
	struct binding *binding;
	bool is_ready;
	return resolver_find_row(rows->resolver, &worker->cache, &rows->place, row, &question,
				 &binding, &is_ready);
}

static struct error *resolve_row(void *context, void *state, const struct table_row *row,
				 struct table_writer *writer)
{
	const struct resolve_rows *rows = context;
	struct resolve_worker *worker = state;
	worker->has_put_off = false;
	TRY(resolver_bind_waiting(rows->resolver, &worker->cache));
	bool is_done;
	return resolve_if_loaded(context, worker, row, writer, &is_done);
}

static void release_worker(void *context, void *state)
{
	(void)context;
	struct resolve_worker *worker = state;
	resolver_cache_deinit(&worker->cache);
	source_frames_deinit(&worker->frames);
	memo_deinit(&worker->memo);
}

struct table_filter resolve_rows_filter(struct resolve_rows *rows)
{
	return (struct table_filter){
		.context = rows,
		.worker_size = sizeof(struct resolve_worker),
		.bind = bind_columns,
		.map_quickly = resolve_quickly,
		.map = resolve_row,
		.release = release_worker,
	};
}
