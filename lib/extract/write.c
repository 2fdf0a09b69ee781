#include "extract/write.h"

#include "base/ordered.h"
#include "symbols/tsv.h"
#include "table/fields.h"

// A piece's text stays in the cache, and is about what a pipe takes at once.
enum { PIECE_ROWS = 2048, FETCH_AHEAD = 8 };

struct writing {
	const struct symtab *table;
	const struct selection *selection;
	struct buffer object_field;
	size_t next_row;
};

struct writer {
	const struct sort_item *rows;
	size_t count;
	struct row_tail tail;
};

static struct error *take_rows(void *context, void *worker, bool *taken)
{
	struct writing *writing = context;
	struct writer *writer = worker;
	writer->rows = writing->selection->rows + writing->next_row;
	writer->count = MIN(writing->selection->count - writing->next_row, (size_t)PIECE_ROWS);
	writing->next_row += writer->count;
	*taken = writer->count;
	return NULL;
}

static struct error *put_rows(void *context, void *worker, struct ordered_output *output)
{
	const struct writing *writing = context;
	struct writer *writer = worker;
	const struct symbol *symbols = writing->table->symbols;
	for (size_t i = 0; i < writer->count; i++) {
		// Address order jumps about in the table, and again in its strings.
		if (i + 2 * FETCH_AHEAD < writer->count) {
			__builtin_prefetch(&symbols[writer->rows[i + 2 * FETCH_AHEAD].value]);
			__builtin_prefetch(symbols[writer->rows[i + FETCH_AHEAD].value].name);
		}
		symtab_put_symbol(writing->table, &symbols[writer->rows[i].value], &writer->tail,
				  &output->bytes);
		if (writing->object_field.size)
			buffer_put(&output->bytes, buffer_span(&writing->object_field));
		table_end_row(&output->bytes);
		TRY(ordered_spill(output));
	}
	return NULL;
}

static void release_writer(void *context, void *worker)
{
	(void)context;
	row_tail_deinit(&((struct writer *)worker)->tail);
}

struct error *write_symbols(const struct symtab *table, const struct selection *selection,
			    const char *object)
{
	CLEANUP(buffer_deinit) struct buffer object_field = { 0 };
	if (object)
		table_put_text(&object_field, span_of(object));
	TRY(buffer_check(&object_field));
	struct writing writing = { table, selection, object_field, 0 };
	return ordered_run(&(struct ordered_job){ .context = &writing,
						  .worker_size = sizeof(struct writer),
						  .take = take_rows,
						  .work = put_rows,
						  .release = release_writer });
}
