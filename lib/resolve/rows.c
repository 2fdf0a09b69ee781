#include "resolve/rows.h"

#include "resolve/memo.h"

struct resolve_worker {
	struct resolver_cache cache;
	struct source_frames frames;
	struct memo memo;
	bool has_previewed, has_bound_expected;
};

// One of the rows that an input row becomes.
struct expansion {
	const struct source_frame *source; // NULL unless lines are wanted
	bool is_inlined, is_innermost;
	uint64_t frame, parent;
};

void resolve_rows_deinit(struct resolve_rows *rows)
{
	binding_deinit(&rows->bare_binding);
	renumbering_deinit(&rows->numbers);
	buffer_deinit(&rows->writes);
}

static enum line_detail line_detail(const struct resolve_rows *rows)
{
	return rows->resolver->catalog.options.lines;
}

static struct error *rewrite_if_present(struct resolve_rows *rows, struct table_header *header,
					const char *name, size_t *column)
{
	TRY(table_optional(header, name, column));
	if (*column != NO_COLUMN)
		buffer_printf(&rows->writes, "\t%s", name);
	return NULL;
}

static struct error *bind_expansion(struct resolve_rows *rows, struct table_header *header,
				    struct table_plan *plan)
{
	buffer_put_string(&rows->writes, "\tinlined");
	TRY(rewrite_if_present(rows, header, "samples", &rows->samples));
	TRY(rewrite_if_present(rows, header, "period", &rows->period));
	TRY(rewrite_if_present(rows, header, "frame", &rows->frame));
	if (rows->frame == NO_COLUMN)
		return NULL;
	plan->single_threaded = true;
	buffer_put_string(&rows->writes, "\tparent");
	return table_require(header, "parent", &rows->parent);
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
	TRY(table_optional(header, "inlined", &rows->inlined));
	if (rows->inlined != NO_COLUMN)
		return error_create("%s: inlined functions are already expanded in these rows",
				    header->file);

	buffer_put_string(&rows->writes,
			  "addr\tname\tstart\tsize\toffset\tsection\tfile\tstatus\tdebug_file");
	if (line_detail(rows) != LINES_NONE)
		buffer_put_string(&rows->writes, "\tsource\tline");
	if (line_detail(rows) == LINES_WITH_INLINES)
		TRY(bind_expansion(rows, header, plan));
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

static void put_answer(const struct answer *answer, struct span name, struct buffer *out)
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

// The samples are the innermost function's own.
static void put_expansion(const struct resolve_rows *rows, const struct table_row *row,
			  const struct expansion *expansion, struct buffer *out)
{
	table_put_decimal(out, expansion->is_inlined);
	const size_t counts[] = { rows->samples, rows->period };
	for (size_t i = 0; i < COUNT_OF(counts); i++)
		if (counts[i] != NO_COLUMN)
			table_put_field(out, expansion->is_innermost ? table_field(row, counts[i]) :
								       SPAN("0"));
	if (rows->frame != NO_COLUMN) {
		table_put_decimal(out, expansion->frame);
		table_put_decimal_if(out, expansion->parent, expansion->parent);
	}
}

static bool is_memoised(const struct resolve_rows *rows)
{
	return !rows->is_bare && line_detail(rows) != LINES_WITH_INLINES;
}

static struct error *write_row(const struct resolve_rows *rows, struct resolve_worker *worker,
			       const struct table_row *row, const struct answer *answer,
			       const struct expansion *expansion, struct table_writer *writer)
{
	struct buffer *out = table_writer_begin(writer, row);
	const size_t start = out->size;
	put_answer(answer, expansion->is_inlined ? expansion->source->function : answer->name, out);
	if (expansion->source) {
		table_put_text(out, expansion->source->path);
		table_put_decimal_if(out, expansion->source->line, expansion->source->line);
	}
	if (line_detail(rows) == LINES_WITH_INLINES)
		put_expansion(rows, row, expansion, out);
	if (is_memoised(rows) && !out->failed)
		memo_keep(&worker->memo, span_skip(buffer_span(out), start));
	return table_writer_end(writer, row);
}

static struct error *write_with_lines(struct resolve_rows *rows, struct resolve_worker *worker,
				      const struct table_row *row, const struct answer *answer,
				      bool is_caller, struct table_writer *writer)
{
	static const struct source_frame unknown = { 0 };
	struct source_frames *found = &worker->frames;
	const struct source_frame *frames = &unknown;
	size_t count = 1;
	if (answer->code && answer->has_address) {
		TRY(error_wrap(source_map_find(answer->code->lines, answer->section,
					       answer->address - is_caller, found),
			       "%s", answer->code->file.path));
		frames = found->items;
		count = found->count;
	}
	struct expansion expansion = { 0 };
	if (line_detail(rows) == LINES_WITH_INLINES && rows->frame != NO_COLUMN) {
		uint64_t frame;
		TRY(table_decimal(row, rows->frame, &frame));
		TRY(table_decimal(row, rows->parent, &expansion.parent));
		TRY(renumbering_add(&rows->numbers, frame, count, &expansion.parent,
				    &expansion.frame));
	}
	for (size_t i = 0; i < count; i++, expansion.parent = expansion.frame++) {
		expansion.source = &frames[i];
		expansion.is_inlined = i > 0;
		expansion.is_innermost = i + 1 == count;
		TRY(write_row(rows, worker, row, answer, &expansion, writer));
	}
	return NULL;
}

static struct error *write_anew(struct resolve_rows *rows, struct resolve_worker *worker,
				const struct table_row *row, struct table_writer *writer)
{
	struct question question;
	struct answer answer;
	if (rows->is_bare) {
		TRY(answer_bare(rows, row, &question, &answer));
	} else {
		struct binding *binding;
		TRY(resolver_bind_row(rows->resolver, &worker->cache, &rows->place, row, &question,
				      &binding));
		resolver_answer(binding, &question, &answer);
	}
	if (line_detail(rows) == LINES_NONE)
		return write_row(rows, worker, row, &answer, &(const struct expansion){ 0 },
				 writer);
	return write_with_lines(rows, worker, row, &answer, question.is_caller, writer);
}

static struct error *resolve_row(void *context, void *state, const struct table_row *row,
				 struct table_writer *writer)
{
	struct resolve_rows *rows = context;
	struct resolve_worker *worker = state;
	if (!worker->has_bound_expected) {
		worker->has_bound_expected = true;
		TRY(resolver_bind_expected(rows->resolver, &worker->cache));
	}
	const struct span fields =
		is_memoised(rows) ? memo_find(&worker->memo, &rows->place, row) : SPAN("");
	if (!fields.size)
		return write_anew(rows, worker, row, writer);
	buffer_put(table_writer_begin(writer, row), fields);
	return table_writer_end(writer, row);
}

// The first block has most of the objects, which are then loaded side by side.
static bool is_first_block(void *state)
{
	struct resolve_worker *worker = state;
	const bool is_first = !worker->has_previewed;
	worker->has_previewed = true;
	return is_first;
}

static struct error *expect_row(void *context, void *state, const struct table_row *row)
{
	const struct resolve_rows *rows = context;
	struct resolve_worker *worker = state;
	// A bad row is reported in its turn.
	if (!rows->is_bare)
		error_destroy(
			resolver_expect_row(rows->resolver, &worker->cache, &rows->place, row));
	return NULL;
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
		.preview = expect_row,
		.wants_preview = is_first_block,
		.map = resolve_row,
		.release = release_worker,
	};
}
