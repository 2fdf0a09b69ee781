#include "extract/write.h"

#include "symbols/tsv.h"
#include "table/fields.h"

// A piece's text stays in the cache, and is about what a pipe takes at once.
enum { PIECE_ROWS = 2048, FETCH_AHEAD = 8 };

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

struct error *put_listing(const struct listing *listing, const char *object,
			  struct ordered_output *output)
{
	return put_rows(&listing->table, listing->selection, object, output);
}

struct writing {
	const struct symtab *table;
	struct selection left;
};

static struct error *take_piece(void *context, void *worker, bool *taken)
{
	struct selection *left = &((struct writing *)context)->left, *piece = worker;
	*piece = (struct selection){ left->rows, MIN(left->count, (size_t)PIECE_ROWS) };
	*left = (struct selection){ left->rows + piece->count, left->count - piece->count };
	*taken = piece->count;
	return NULL;
}

static struct error *put_piece(void *context, void *worker, struct ordered_output *output)
{
	const struct writing *writing = context;
	return put_rows(writing->table, *(const struct selection *)worker, NULL, output);
}

struct error *write_listing(const struct listing *listing)
{
	struct writing writing = { &listing->table, listing->selection };
	return ordered_run(&(struct ordered_job){ .context = &writing,
						  .worker_size = sizeof(struct selection),
						  .take = take_piece,
						  .work = put_piece });
}
