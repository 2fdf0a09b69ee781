#include "extract/write.h"

#include "symbols/tsv.h"
#include "table/fields.h"

enum {
	// A piece's text stays in the cache, and is about what a pipe takes at once.
	PIECE_ROWS = 2048,
	// For fewer rows, a thread and a large buffer cost more than they save.
	FEW_ROWS = 8192,
	SMALL_PIECE_ROWS = 512,
	FETCH_AHEAD = 8,
};

static struct error *put_rows(const struct symtab *table, struct selection piece,
			      const char *object, struct ordered_output *output)
{
	CLEANUP(row_tail_deinit) struct row_tail tail = { .object = object };
	const struct symbol *symbols = table->symbols;
	for (size_t i = 0; i < piece.count; i++) {
		// Address order jumps about in the table, and again in its strings.
		if (i + 2 * FETCH_AHEAD < piece.count) {
			__builtin_prefetch(&symbols[piece.rows[i + 2 * FETCH_AHEAD].value]);
			__builtin_prefetch(symbols[piece.rows[i + FETCH_AHEAD].value].name);
		}
		symtab_put_row(table, &symbols[piece.rows[i].value], &tail, &output->bytes);
		TRY(ordered_spill(output));
	}
	return NULL;
}

struct error *put_extraction(const struct extraction *extraction, const char *object,
			     struct ordered_output *output)
{
	return put_rows(&extraction->table, extraction->selection, object, output);
}

struct writing {
	const struct symtab *table;
	struct selection left;
	size_t piece_rows;
};

static struct error *take_piece(void *context, void *worker, bool *taken)
{
	struct writing *writing = context;
	struct selection *left = &writing->left, *piece = worker;
	*piece = (struct selection){ left->rows, MIN(left->count, writing->piece_rows) };
	*left = (struct selection){ left->rows + piece->count, left->count - piece->count };
	*taken = piece->count;
	return NULL;
}

static struct error *put_piece(void *context, void *worker, struct ordered_output *output)
{
	const struct writing *writing = context;
	return put_rows(writing->table, *(const struct selection *)worker, NULL, output);
}

struct error *write_extraction(const struct extraction *extraction)
{
	const bool is_small = extraction->selection.count < FEW_ROWS;
	struct writing writing = { &extraction->table, extraction->selection,
				   is_small ? SMALL_PIECE_ROWS : PIECE_ROWS };
	return ordered_run(&(struct ordered_job){ .context = &writing,
						  .worker_size = sizeof(struct selection),
						  .single_threaded = is_small,
						  .take = take_piece,
						  .work = put_piece });
}
